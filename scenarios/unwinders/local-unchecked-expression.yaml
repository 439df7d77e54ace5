about: A realigned frame's CFA is loaded from a stack that cannot be read.
arch: x86_64
functions: {main: {frame: realign}}
stop: main.body@1
damage: {cut: 0}
known:
  - in: main
    unwinder: libunwind:local
    diagnosis: wild read
    why: >-
      The local walk checks no address that an expression reads (still in 1.8.3), though it checks
      those of saved registers. See DW_OP_deref in dwarf_eval_expr().
  - {in: main, unwinder: [libdw, libdw:inlined], verdict: cut_short}
  - {in: main, unwinder: libgcc, diagnosis: wild read, why: It checks no address before it reads it.}
