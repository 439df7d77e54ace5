about: A Thumb handler interrupts both instruction sets, inside IT blocks too.
arch: arm
functions:
  main:    {frame: sp, calls: down}
  down:    {thumb: true, frame: sp, saves: [r4, d8], epilogues: 2, recurse: 1}
  handler: {thumb: true, saves: [r4, d8]}
signal: {at: every, handler: handler}
stop: handler.body
