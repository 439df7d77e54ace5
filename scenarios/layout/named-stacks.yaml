about: A chain that crosses to a stack above the first, then to one below, and on to a third.
stacks:
  high:  {place: above, size: 65536}
  low:   {place: below}
  other:
functions:
  main:  {calls: up}
  up:    {stack: high, saves: 2, recurse: 1, calls: down}
  down:  {stack: low, frame: sp, size: 32, calls: [emit, again]}
  again: {stack: other, frame: realign, calls: emit, tail_call: emit}
  emit:  {frame: sp, saves: 1}
known:
  - in: up
    unwinder: gdb
    diagnosis: stopped early
    why: It takes a caller whose frame lies below its callee's for a corrupt stack.
