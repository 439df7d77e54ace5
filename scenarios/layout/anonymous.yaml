about: Generated code, of which unwinders know nothing, calls back into the program.
modules: {jit: {anonymous: true}}
functions:
  main:     {calls: compiled}
  compiled: {module: jit, calls: callback}
  callback: {}
stop: callback
known:
  - {in: compiled, blame: missing, diagnosis: stopped early, why: Anonymous code has no tables.}
  - {in: compiled, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - in: compiled
    unwinder: gdb
    arch: aarch64
    diagnosis: caller skipped
    why: It guesses from the code, and does not say that it is a guess.
  - in: compiled
    unwinder: gdb
    arch: x86_64
    diagnosis: frame invented
    why: It guesses from the code, and does not say that it is a guess.
  - in: compiled
    unwinder: [libdw, libdw:inlined]
    arch: aarch64
    diagnosis: frame repeated
    why: It goes by x29 and x30, and does not say that it is a guess.
