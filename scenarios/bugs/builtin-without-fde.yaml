about: Beneath generated code is a function with no FDE, in a module that has them for the rest.
origin: https://github.com/parca-dev/parca-agent/pull/1836
arch: x86_64
modules: {jit: {anonymous: true}}
functions:
  main:     {calls: builtin}
  builtin:  {unwind_info: none, calls: compiled}
  compiled: {module: jit}
stop: compiled.body
expect: {frames: [compiled, builtin, main, _start]}
known:
  - {in: compiled, blame: missing, diagnosis: stopped early, why: No table covers it.}
  - {in: compiled, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - {in: builtin, unwinder: broken:stops-at-gap, diagnosis: stopped early, blame: missing,
     why: Inside a module it goes by the tables alone though the rbp chain is whole.}
  - in: compiled
    unwinder: libgcc
    diagnosis: stopped early
    why: A pc with no table ends the walk as the root does.
  - in: compiled
    unwinder: gdb
    diagnosis: frame invented
    blame: missing
    why: With no symbol it cannot find the prologue, and takes the word at sp for the return address.
