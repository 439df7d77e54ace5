about: Calls and tail calls between a program and two libraries, one linked for another address.
modules:
  libone.so:
  libtwo.so: {base: 0x200000, bias: 0x3000000000}
functions:
  main:     {calls: enter}
  enter:    {module: libone.so, frame: sp, calls: forward, tail_call: callback}
  forward:  {module: libtwo.so, frame: leaf, tail_call: callback}
  callback: {saves: 2}
