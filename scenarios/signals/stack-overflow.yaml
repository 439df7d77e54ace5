about: Recursion overflows the stack, and the handler runs on another.
stack: {size: 16384}
functions:
  main:    {calls: descend}
  descend: {size: 256, saves: 2, recurse: 1000}
  handler: {}
signal: {at: fault, handler: handler, stack: below}
