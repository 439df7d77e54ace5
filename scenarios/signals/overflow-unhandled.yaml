about: The state that a core file shows after an overflow by frames with no locals.
stack: {size: 8192}
functions:
  main:    {calls: descend}
  descend: {recurse: 1000}
stop: fault
