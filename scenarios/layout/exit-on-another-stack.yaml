about: A call that never returns is made on another stack.
stacks: {last: {}}
functions:
  main: {frame: alloca, stack: last, calls: die, noreturn_call: die}
  die:  {saves: 1}
