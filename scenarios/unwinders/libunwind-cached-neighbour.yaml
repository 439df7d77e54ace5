about: A call that never returns ends a function, and the next function's entry is walked first.
arch: x86_64
functions:
  main: {calls: fail}
  fail: {frame: sp, size: 32, noreturn_call: die}
  die:  {}
stop: die+0
known:
  - in: fail
    unwinder: [libunwind:cached, libunwind:local]
    verdict: wrong
    blame: unwinder
    why: >-
      With its cache on, it unwinds a function that ends in a call by the next one's rule. The cache
      is keyed by the pc alone, so an exact pc and a return address that are equal share a rule,
      though they belong to different functions.
