# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: aarch64, unwinder: 'libunwind:local', in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 12}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: aarch64, unwinder: 'libunwind:local', in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 9}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: aarch64, unwinder: 'libunwind:local', in: fail, diagnosis: frame repeated, verdict: wrong, blame: unwinder, pcs: 1, at: 23261fdc 1c}
  - {scenario: 'truestack::layout/libraries.yaml', arch: aarch64, unwinder: 'libunwind:local', in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 12}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: aarch64, unwinder: 'libunwind:local', in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 1}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: aarch64, unwinder: 'libunwind:local', in: sigreturn, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 143f14b1 8}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: aarch64, unwinder: 'libunwind:local', in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 14}
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: libunwind:local
  arch: aarch64
  reads: eh_frame
  reports: pc sp registers
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::layout/libraries.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
