about: An indirect tail call whose target is also the address after its caller's never-returning call.
modules: {lib: {}}
functions:
  main:  {noreturn_call: far}
  next:  {}
  far:   {module: lib, tail_call: next}
known:
  in: next
  unwinder: libunwind:cached
  verdict: wrong
  why: Its entry is also main's return address, whose rule is already in the cache.
