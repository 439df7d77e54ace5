about: A linker sorts the FDEs and not their FREs, and keeps those of empty functions.
arch: [x86_64, aarch64]
modules:
  program: {unwind_info: [sframe, reversed_fres, empty_functions]}
  one:     {unwind_info: [sframe_v1, reversed_fres, empty_functions]}
  loose:   {unwind_info: [sframe, unsorted_fdes, empty_functions]}
functions:
  main:   {frame: sp, size: 16, neighbours: 3, calls: [first, second]}
  first:  {module: one, frame: sp, size: 32, neighbours: 4}
  second: {module: loose, frame: sp, size: 48, neighbours: 4}
known:
  - in: '*'
    unwinder: libsframe
    verdict: gave_up
    why: An empty FDE can hide a function's first byte (still in 2.46.1).
