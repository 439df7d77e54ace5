about: The return address of a last call in Thumb code is one more than the next function's entry.
arch: arm
functions:
  main: {thumb: true, calls: fail}
  fail: {thumb: true, frame: sp, size: 32, noreturn_call: die}
  die:  {thumb: true, calls: leaf}
  leaf: {thumb: true, frame: leaf}
known:
  - in: die
    unwinder: libgcc
    diagnosis: stopped early
    why: On ARM it loses an interrupted frame's ip. It keeps its own control block in r12.
