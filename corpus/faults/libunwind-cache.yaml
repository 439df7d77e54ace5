about: With UNW_CACHE_GLOBAL, libunwind unwinds a function by its neighbour's rule.
program: ../../build/corpus/noreturn-x86_64-gcc-O2
known:
  - in: last_words
    unwinder: libunwind:cached
    verdict: wrong
    blame: unwinder
    why: >-
      With its cache on, it unwinds a function that ends in a call by the next one's rule. Its
      return address is also its neighbour's entry, whose rule is already in the cache.
