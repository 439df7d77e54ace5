about: Generated code, of which unwinders know nothing, calls back into the program.
modules: {jit: {anonymous: true}}
functions:
  main:     {calls: compiled}
  compiled: {module: jit, calls: callback}
  callback: {}
stop: callback
known: {in: compiled, blame: missing, why: Anonymous code has no tables.}
