about: A function with no table entry does not disturb walks through its neighbours.
functions:
  main:   {calls: [before, bare, after]}
  before: {frame: sp, size: 16}
  bare:   {unwind_info: none}
  after:  {frame: sp, size: 32}
stop: [main, before, after]
