about: Generated code that nobody registered has no table, so no walk gets past it.
arch: x86_64
modules: {jit: {anonymous: true}}
functions:
  main:     {frame: win64, calls: compiled}
  compiled: {frame: win64, module: jit, size: 48, calls: runtime}
  runtime:  {frame: win64}
known:
  - {in: compiled, blame: missing, diagnosis: stopped early, why: It has no function table.}
  - {in: compiled, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - {in: [runtime, compiled], unwinder: dbghelp, verdict: cut_short, blame: unwinder,
     why: Wine drops a frame whose pc is in no module.}
