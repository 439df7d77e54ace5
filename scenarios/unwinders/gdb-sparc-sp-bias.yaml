about: A leaf opens no register window, so no rule gives its caller's sp.
arch: sparcv9
functions:
  main: {calls: leaf}
  leaf: {frame: leaf}
stop: leaf
known:
  - in: leaf
    unwinder: gdb
    diagnosis: stack bias missing
    blame: unwinder
    why: >-
      Until `save` has run, the caller's sp is 2047 too high. sparc64_dwarf2_frame_init_reg() makes
      the caller's sp the CFA, which has the bias added.
