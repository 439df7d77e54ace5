about: PLT entries where GNU ld writes no rules for them.
arch: [aarch64, sparcv9, riscv64, arm]
modules: {lib: {}}
functions:
  main:     {frame: sp, saves: 1, calls: [first, second]}
  first:    {module: lib, plt: true, frame: leaf}
  second:   {module: lib, plt: true, frame: sp, tail_call: callback}
  callback: {plt: true, frame: leaf}
known:
  - {in: _PROCEDURE_LINKAGE_TABLE_, blame: missing, diagnosis: stopped early, why: No FDE covers it.}
  - {in: _PROCEDURE_LINKAGE_TABLE_, blame: missing, verdict: gave_up, why: A guess must be marked.}
  - in: _PROCEDURE_LINKAGE_TABLE_
    unwinder: [libdw, libdw:inlined]
    arch: aarch64
    diagnosis: wrong sp
    why: It goes by x29 and x30, and does not say that it is a guess.
