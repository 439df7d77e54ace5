about: On SPARC v9 the CFA is %fp + 2047, and a frame's sp is the register, 2047 below its address.
origin: https://github.com/libunwind/libunwind/pull/1034
arch: sparcv9
functions:
  main: {calls: f}
  f:    {}
stop: f.body
expect: {frames: [f, main, _start]}
known:
  - &bias {in: f, unwinder: broken:no-bias-at-start, diagnosis: stack bias missing,
           why: Its first CFA is %fp as it stands.}
  - {<<: *bias, unwinder: broken:no-bias, why: It hands the CFA back as the sp.}
