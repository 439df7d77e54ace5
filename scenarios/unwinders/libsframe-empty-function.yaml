about: An empty function's FDE has the address of the next, as gcc and ld leave it after __builtin_unreachable().
arch: x86_64
modules: {program: {unwind_info: empty_functions}}
functions:
  main: {calls: [f, g, h]}
  f:    {frame: leaf}
  g:    {frame: leaf}
  h:    {frame: leaf}
stop: [main+0, f+0, g+0, h+0]
known:
  - in: '*'
    unwinder: libsframe
    verdict: gave_up
    why: An empty FDE can hide a function's first byte (still in 2.46.1).
