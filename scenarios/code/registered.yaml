about: Generated code whose DWARF is registered, by gdb's JIT interface or by __register_frame().
modules:
  first:  {anonymous: true, registered: true, format: elf}
  second: {anonymous: true, registered: true, format: elf}
functions:
  main:     {calls: compiled}
  compiled: {module: first, frame: sp, size: 40, saves: 2, calls: other}
  other:    {module: second, frame: sp, saves: 1, epilogues: 2, calls: callback}
  callback: {frame: leaf}
