about: The neighbour's entry is walked first, so a cache may hold its rule for the return address.
functions:
  main:      {calls: [neighbour, fail]}
  fail:      {frame: sp, size: 48, noreturn_call: die}
  neighbour: {frame: leaf}
  die:       {size: 16}
known:
  - in: fail
    unwinder: libunwind:cached
    verdict: wrong
    blame: unwinder
    why: With its cache on, it unwinds a function that ends in a call by the next one's rule.
