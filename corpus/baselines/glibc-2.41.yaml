# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: x86_64, unwinder: glibc, in: middle, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 15, at: abde6836 0 1 2 4 8 12 16 1a 1e 22 27 2b 2d 2e 2f}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: aarch64, unwinder: glibc, in: middle, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 14, at: e7680277 0 4 8 c 10 14 18 1c 20 24 28 2c 30 34}
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: glibc
  arch: [x86_64, aarch64]
  reads: eh_frame
  reports: pc
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::layout/libraries.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
- unwinder: glibc
  arch: arm
  reads: ehabi
  reports: pc
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::shapes/every-shape.yaml
