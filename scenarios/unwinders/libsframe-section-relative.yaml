about: Functions' starts count from the start of .sframe, as binutils 2.41 to 2.44 write them.
arch: x86_64
modules: {program: {unwind_info: sframe_v2_early}}
functions:
  main: {saves: 1, calls: f}
  f:    {frame: sp, size: 32}
stop: f.body
known:
  - in: f
    unwinder: libsframe
    why: It misreads what binutils 2.44 wrote (2.45.1 and 2.46.1). sframe_find_fre() counts each
      start from its own field, whatever the header's flag says.
