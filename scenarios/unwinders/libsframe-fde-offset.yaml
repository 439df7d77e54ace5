about: The FDEs of .sframe begin a little after the header, where it says that they do.
arch: x86_64
modules: {program: {unwind_info: fde_offset}}
functions:
  main: {saves: 1, calls: f}
  f:    {frame: sp, size: 32}
stop: f.body
known:
  - {in: f, unwinder: libsframe, why: It ignores the header's offset of the FDEs (still in 2.46.1).}
