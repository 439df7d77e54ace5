about: The return address of a last call in Thumb code is one more than the next function's entry.
arch: arm
functions:
  main: {thumb: true, calls: fail}
  fail: {thumb: true, frame: sp, size: 32, noreturn_call: die}
  die:  {thumb: true, calls: leaf}
  leaf: {thumb: true, frame: leaf}
