# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'sframe-libsframe::noreturn-aarch64', arch: aarch64, unwinder: libsframe, in: exit_program, diagnosis: stopped early, verdict: gave_up, blame: missing, pcs: 2, at: 8a7fe018 0 4}
  - {scenario: 'sframe-libsframe::noreturn-x86_64', arch: x86_64, unwinder: libsframe, in: exit_program, diagnosis: stopped early, verdict: gave_up, blame: missing, pcs: 2, at: 52372788 0 5}
  - {scenario: 'sframe-libsframe::realign-x86_64', arch: x86_64, unwinder: libsframe, in: aligned_with_alloca, diagnosis: stopped early, verdict: gave_up, blame: missing, pcs: 35, at: 7ae67557 0 5 9 e 12 1a 1b 1f 22 24 26 29 2d 2f 30 34 37 3c 41 44 48 4b 4e 53 57 5b 5e 61 65 66 68 6a 6c 6d 71}
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: libsframe
  arch: x86_64
  reads: sframe
  reports: pc sp registers
  loses: rbx r12 r13 r14 r15
  scenarios:
  - {scenario: 'sframe-libsframe::alloca-x86_64', recovered: 1396, at: 0775f465}
  - {scenario: 'sframe-libsframe::dispatch-x86_64', recovered: 414, at: 908f7bfa}
  - {scenario: 'sframe-libsframe::noreturn-x86_64', recovered: 187, at: 95a94d0d}
  - {scenario: 'sframe-libsframe::realign-x86_64', recovered: 267, at: 7a4db262}
  - {scenario: 'sframe-libsframe::registers-x86_64', recovered: 779, at: 85526918}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', recovered: 41, at: 3b854dc8}
  - {scenario: 'truestack::damage/smashed-return.yaml', recovered: 30, at: 22338a0c}
  - {scenario: 'truestack::layout/libraries.yaml', recovered: 85, at: a05b83e9}
- unwinder: libsframe
  arch: aarch64
  reads: sframe
  reports: pc sp registers
  loses: x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 v8 v9 v10 v11 v12 v13 v14 v15
  scenarios:
  - {scenario: 'sframe-libsframe::alloca-aarch64', recovered: 1396, at: 9c54f27d}
  - {scenario: 'sframe-libsframe::dispatch-aarch64', recovered: 533, at: 7b959200}
  - {scenario: 'sframe-libsframe::dispatch_signed-aarch64', recovered: 641, at: ccf4723f}
  - {scenario: 'sframe-libsframe::noreturn-aarch64', recovered: 190, at: 4ef9a9b5}
  - {scenario: 'sframe-libsframe::realign-aarch64', recovered: 588, at: 235aaa82}
  - {scenario: 'sframe-libsframe::registers-aarch64', recovered: 891, at: 92a18e4c}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', recovered: 62, at: 3f03feb4}
  - {scenario: 'truestack::damage/smashed-return.yaml', recovered: 36, at: 5678d004}
  - {scenario: 'truestack::layout/libraries.yaml', recovered: 124, at: 1c1a4e65}
  - {scenario: 'truestack::shapes/every-shape.yaml', recovered: 219, at: 565b4b3c}
- unwinder: libsframe
  arch: x86_64
  reads: sframe
  reports: pc sp registers
  without: only_dwarf
  loses: rbx r12 r13 r14 r15
  scenarios:
  - {scenario: 'truestack::shapes/every-shape.yaml', recovered: 11, at: 049e3c76}
