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
    why: The return address is also the next function's entry, whose rule is in the cache.
