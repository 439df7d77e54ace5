# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: x86_64, unwinder: lldb, in: aligned, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 2, at: 0182f93c 3f 43}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: aarch64, unwinder: lldb, in: _start, diagnosis: frames past the root, verdict: wrong, blame: unwinder, pcs: 2}
  - {scenario: 'truestack::layout/libraries.yaml', arch: aarch64, unwinder: lldb, in: _start, diagnosis: frames past the root, verdict: wrong, blame: unwinder, pcs: 2}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: aarch64, unwinder: lldb, in: leaf, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 5da69457 4}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: arm, unwinder: lldb, in: leaf, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 4cd0f9a3 4}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: aarch64, unwinder: lldb, in: _start, diagnosis: frames past the root, verdict: wrong, blame: unwinder, pcs: 2}
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: lldb
  arch: [x86_64, aarch64]
  reads: eh_frame debug_frame
  reports: pc sp registers
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::layout/libraries.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
- unwinder: lldb
  arch: arm
  reads: eh_frame debug_frame ehabi
  reports: pc sp registers
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
