about: The linker merges entries that are alike, and a Thumb function's start may have its low bit.
arch: arm
modules:
  program: {unwind_info: [ehabi, merged_entries]}
  lib:     {unwind_info: [ehabi, thumb_bit]}
functions:
  main:   {calls: [first, twin, many, far]}
  first:  {frame: sp, size: 16}
  twin:   {frame: sp, size: 16}
  many:   {neighbours: 9}
  far:    {module: lib, thumb: true, frame: sp, size: 32, calls: bare}
  bare:   {module: lib, thumb: true, frame: leaf}
known:
  - in: [main, many]
    unwinder: gdb
    verdict: wrong
    why: On ARM it guesses frame 0 from the code, even where .ARM.exidx is right.
