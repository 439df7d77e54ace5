about: A Thumb function's start has its low bit in .ARM.exidx, and its body begins after two bytes.
arch: arm
modules: {program: {unwind_info: thumb_bit}}
functions:
  main: {thumb: true, frame: sp}
stop: main+2
known:
  - in: main
    unwinder: [libgcc, glibc]
    diagnosis: stopped early
    why: It misreads an EHABI entry's Thumb bit.
