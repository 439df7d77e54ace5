about: A DLL function recurses and then jumps into the VM, which does not preserve rsi or rdi.
arch: x86_64
functions:
  main:  {frame: win64, calls: [run, visit]}
  visit: {frame: win64, recurse: 2, tail_call: run}
  run:   {frame: hotspot.compiled}
