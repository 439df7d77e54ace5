about: An SFrame FDE has rows that repeat, in blocks of no size, and starts of no known width.
arch: x86_64
modules: {program: {unwind_info: sframe}}
functions:
  main: {unwind_info: {bytes: 03 00 1f}}
stop: main+0
expect: safe
known:
  - in: main
    unwinder: libsframe
    verdict: crash
    why: A corrupt FDE crashes it (still in 2.46.1). 2.40 fails an assertion, and 2.46.1 divides by 0.
