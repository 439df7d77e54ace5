about: Epilogs that end in a direct jump, and in a jump through a register to another module.
arch: x86_64
modules: {other.dll: }
functions:
  main:     {frame: win64, saves: 2, calls: direct}
  direct:   {frame: win64, saves: 3, size: 32, tail_call: indirect}
  indirect: {frame: win64, saves: 2, size: 16, tail_call: far}
  far:      {frame: win64, saves: 1, module: other.dll}
expect: full
known:
  in: [direct, indirect]
  unwinder: dbghelp
  verdict: cut_short
  blame: unwinder
  why: Wine does not take a jump out of the function for the end of an epilog.
