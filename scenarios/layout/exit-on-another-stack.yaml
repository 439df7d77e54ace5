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
  why: The return address is also the next function's entry, whose rule is in the cache.
