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
  why: >-
    With its cache on, it unwinds a function that ends in a call by the next one's rule. Its entry
    is also main's return address, whose rule is already in the cache.
