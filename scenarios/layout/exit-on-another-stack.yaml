about: A call that never returns is made on another stack.
stacks: {last: {}}
functions:
  main: {frame: alloca, stack: last, calls: die, noreturn_call: die}
  die:  {saves: 1}
known:
  in: main
  unwinder: libunwind:cached
  arch: x86_64
  verdict: wrong
  blame: unwinder
  why: With its cache on, it unwinds a function that ends in a call by the next one's rule.
