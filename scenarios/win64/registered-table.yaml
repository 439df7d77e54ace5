about: Generated code appears during the run, with a function table but no module.
arch: x86_64
modules: {jit: {anonymous: true, registered: true, loaded: false}}
functions:
  main:     {frame: win64, calls: [{load: jit}, compiled, {unload: jit}]}
  compiled: {frame: win64, module: jit, size: 48, saves: 3, calls: runtime}
  runtime:  {frame: win64, saves: 1}
expect: full
