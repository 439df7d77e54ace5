# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: x86_64, unwinder: 'libunwind:local', in: fail, diagnosis: frame invented, verdict: wrong, blame: unwinder, pcs: 1, at: 13ccbdf9 17}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: aarch64, unwinder: 'libunwind:local', in: fail, diagnosis: frame repeated, verdict: wrong, blame: unwinder, pcs: 1, at: 23261fdc 1c}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: arm, unwinder: 'libunwind:local', in: _start, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: e8cfb41b 0}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: arm, unwinder: 'libunwind:local', in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 1}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: arm, unwinder: 'libunwind:local', in: main, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 3e4c6eba 4}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: arm, unwinder: 'libunwind:local', in: neighbour, diagnosis: frame invented, verdict: wrong, blame: unwinder, pcs: 1, at: 354d2f20 0}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: arm, unwinder: 'libunwind:local', in: fail, diagnosis: caller skipped, verdict: wrong, blame: unwinder, pcs: 1, at: 319dca23 0}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: arm, unwinder: 'libunwind:local', in: fail, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 319dca23 4}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: arm, unwinder: 'libunwind:local', in: fail, diagnosis: frame invented, verdict: wrong, blame: unwinder, pcs: 1, at: 319dca23 8}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: arm, unwinder: 'libunwind:local', in: die, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: b6a0b63c 4}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: aarch64, unwinder: 'libunwind:local', in: sigreturn, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 143f14b1 8}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: arm, unwinder: 'libunwind:local', in: handler, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 94a11ce4 4}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: arm, unwinder: 'libunwind:local', in: helper, diagnosis: caller skipped, verdict: wrong, blame: unwinder, pcs: 1, at: fe85e87d 0}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: arm, unwinder: 'libunwind:local', in: sigreturn, diagnosis: stopped early, verdict: gave_up, blame: unwinder, pcs: 1, at: d5dbf5f2 8}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: arm, unwinder: 'libunwind:local', in: _start, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: cd00fa73 0}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: arm, unwinder: 'libunwind:local', in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 1}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: arm, unwinder: 'libunwind:local', in: main, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: b96f999e 4}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: arm, unwinder: 'libunwind:local', in: aligned, diagnosis: caller skipped, verdict: wrong, blame: unwinder, pcs: 1, at: f9e79902 0}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: arm, unwinder: 'libunwind:local', in: aligned, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: f9e79902 4}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: arm, unwinder: 'libunwind:local', in: fixed, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: 4e4b44f1 0}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: arm, unwinder: 'libunwind:local', in: fixed, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 4e4b44f1 4}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: arm, unwinder: 'libunwind:local', in: fixed, diagnosis: frame invented, verdict: wrong, blame: unwinder, pcs: 2, at: 4e4b44f1 8 30}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: arm, unwinder: 'libunwind:local', in: dynamic, diagnosis: frame invented, verdict: wrong, blame: unwinder, pcs: 1, at: 42cd3840 0}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: arm, unwinder: 'libunwind:local', in: dynamic, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 42cd3840 4}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: arm, unwinder: 'libunwind:local', in: leaf, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: e0160e1a 0}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: arm, unwinder: 'libunwind:local', in: _start, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: 1c639036 0}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: arm, unwinder: 'libunwind:local', in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 1}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: arm, unwinder: 'libunwind:local', in: main, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: b900312a 4}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: arm, unwinder: 'libunwind:local', in: middle, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: 137491bd 0}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: arm, unwinder: 'libunwind:local', in: inner, diagnosis: frame invented, verdict: wrong, blame: unwinder, pcs: 1, at: 8c700064 0}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: arm, unwinder: 'libunwind:local', in: inner, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 8c700064 4}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: arm, unwinder: 'libunwind:local', in: leaf, diagnosis: caller skipped, verdict: wrong, blame: unwinder, pcs: 1, at: 26d3ad21 0}
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: libunwind:local
  arch: [x86_64, aarch64]
  reads: eh_frame
  reports: pc sp registers
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::layout/libraries.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
- unwinder: libunwind:local
  arch: arm
  reads: eh_frame ehabi
  reports: pc sp registers
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
