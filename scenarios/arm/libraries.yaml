about: A position-independent program and two libraries, one in Thumb code and linked for another address.
arch: arm
modules:
  program: {bias: 0x5000000}
  libone.so:
  libtwo.so: {base: 0x200000, bias: 0x30000000}
functions:
  main:     {calls: enter}
  enter:    {module: libone.so, frame: sp, calls: forward, tail_call: callback}
  forward:  {module: libtwo.so, thumb: true, frame: leaf, tail_call: callback}
  callback: {saves: 2}
