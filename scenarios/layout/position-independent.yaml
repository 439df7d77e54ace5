about: A program with a load bias.
modules: {program: {bias: 0x5500000000}}
functions:
  main:  {calls: parse}
  parse: {frame: sp, size: 64}
