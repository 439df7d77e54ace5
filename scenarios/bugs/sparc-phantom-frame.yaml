about: A call that never returns ends f, so its resume address is the first instruction of main.
origin: https://github.com/llvm/llvm-project/issues/57624
arch: sparcv9
functions:
  enter:  {frame: leaf, tail_call: main}
  f:      {noreturn_call: report}
  main:   {calls: f}
  report: {}
stop: report.body
expect: {frames: [report, f, main, _start]}
known:
  in: report
  unwinder: broken:phantom-seed
  diagnosis: pc off by 8
  why: Before f's call it lists the address 8 bytes on, which reads as a frame of main.
