# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'corpus::noreturn-x86_64-clang-O2', arch: x86_64, unwinder: 'libunwind:cached', in: finish, diagnosis: frame invented, verdict: wrong, blame: unwinder, pcs: 1, why: it takes the neighbour's rule from its cache}
  - {scenario: 'corpus::noreturn-x86_64-gcc-O2', arch: x86_64, unwinder: 'libunwind:cached', in: last_words, diagnosis: frame invented, verdict: wrong, blame: unwinder, pcs: 1, why: it takes the neighbour's rule from its cache}
  - {scenario: 'corpus::realign-x86_64-gcc-O2', arch: x86_64, unwinder: 'libunwind:cached', in: aligned_with_alloca, diagnosis: wrong register, verdict: wrong, blame: metadata, pcs: 2, why: gcc keeps rules by rbp after rbp is restored}
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: libunwind:cached
  arch: x86_64
  reads: eh_frame
  reports: pc sp registers
  scenarios:
  - corpus::alloca-x86_64-clang-O2
  - corpus::alloca-x86_64-gcc-O2
  - corpus::dispatch-x86_64-clang-O2
  - corpus::dispatch-x86_64-gcc-O2
  - corpus::noreturn-x86_64-clang-O2
  - corpus::noreturn-x86_64-gcc-O2
  - corpus::realign-x86_64-clang-O2
  - corpus::realign-x86_64-gcc-O2
  - corpus::registers-x86_64-clang-O2
  - corpus::registers-x86_64-gcc-O2
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::layout/libraries.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
