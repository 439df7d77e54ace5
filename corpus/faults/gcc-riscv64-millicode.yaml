about: The tables of libgcc 12's routines for -msave-restore are wrong, and libdw stops in them.
program: ../../build/corpus/recursion_millicode-riscv64-gcc-Os
known:
  - in: __riscv_save_12
    blame: metadata
    why: The rows count 112 bytes before sp is lowered, and after a part is given back.
  - in: __riscv_restore_12
    blame: metadata
    why: Every row has all twelve registers in slots, though the entry point saved fewer.
  - in: [__riscv_save_0, __riscv_save_12]
    unwinder: [libdw, libdw:inlined]
    diagnosis: stopped early
    blame: unwinder
    why: >-
      It cannot return through t0. The return column is t0, and libdw takes t0 for undefined unless
      a rule mentions it.
