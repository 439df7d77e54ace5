# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'corpus::noreturn-x86_64-clang-O2', arch: x86_64, unwinder: 'libunwind:cached', in: finish, diagnosis: frame invented, verdict: wrong, blame: unwinder, pcs: 1, why: it takes the neighbour's rule from its cache}
  - {scenario: 'corpus::noreturn-x86_64-gcc-O2', arch: x86_64, unwinder: 'libunwind:cached', in: last_words, diagnosis: frame invented, verdict: wrong, blame: unwinder, pcs: 1, why: it takes the neighbour's rule from its cache}
  - {scenario: 'corpus::realign-x86_64-gcc-O2', arch: x86_64, unwinder: 'libunwind:cached', in: aligned_with_alloca, diagnosis: wrong register, verdict: wrong, blame: metadata, pcs: 2, why: gcc keeps rules by rbp after rbp is restored}
