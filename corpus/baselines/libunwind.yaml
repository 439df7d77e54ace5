# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'corpus::realign-x86_64-gcc-O2', arch: x86_64, unwinder: libunwind, in: aligned_with_alloca, diagnosis: wrong register, verdict: wrong, blame: metadata, pcs: 2, why: gcc keeps rules by rbp after rbp is restored}
