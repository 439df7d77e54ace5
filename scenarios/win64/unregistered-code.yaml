about: Generated code that nobody registered has no table, so no walk gets past it.
arch: x86_64
modules: {jit: {anonymous: true}}
functions:
  main:     {frame: win64, calls: compiled}
  compiled: {frame: win64, module: jit, size: 48, calls: runtime}
  runtime:  {frame: win64}
known:
  - {in: compiled, blame: missing, why: It has no function table.}
  - {in: [runtime, compiled], unwinder: dbghelp, blame: unwinder,
     why: Wine drops a frame whose pc is in no module.}
