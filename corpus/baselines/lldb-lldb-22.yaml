# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: lldb:lldb-22
  arch: [x86_64, aarch64, riscv64]
  reads: eh_frame debug_frame
  reports: pc sp registers
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::layout/libraries.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
- unwinder: lldb:lldb-22
  arch: arm
  reads: eh_frame debug_frame ehabi
  reports: pc sp registers
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
