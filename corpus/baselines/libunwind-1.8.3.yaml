# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: x86_64, unwinder: 'libunwind:local', in: fail, diagnosis: frame invented, verdict: wrong, blame: unwinder, pcs: 1, at: 13ccbdf9 17}
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: libunwind:local
  arch: x86_64
  reads: eh_frame
  reports: pc sp registers
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::layout/libraries.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
