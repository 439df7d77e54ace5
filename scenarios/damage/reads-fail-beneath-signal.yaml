about: Each read fails in turn, in a walk that crosses a signal frame.
functions:
  main:    {calls: work}
  work:    {saves: 2}
  handler: {frame: leaf}
signal: {at: work+0, handler: handler}
stop: handler+0
damage: {unreadable: every}
