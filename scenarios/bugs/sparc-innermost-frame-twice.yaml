about: A sanitizer's report on SPARC lists the function that asked for it twice.
origin: https://github.com/llvm/llvm-project/pull/101634
arch: sparcv9
functions:
  g:      {calls: f}
  f:      {calls: report}
  report: {}
stop: report.body
expect: {frames: [report, f, g, _start]}
known:
  in: f
  unwinder: broken:repeats-seed
  diagnosis: frame repeated
  why: It has f's resume address, meets the address of f's call, and sees no repeat in the two.
