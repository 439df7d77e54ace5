about: DW_OP_addr in the .debug_frame of a library gives an address that moves with it.
modules:
  lib: {}
functions:
  main:  {calls: moved}
  moved: {module: lib, frame: sp, saves: 1, dialect: [debug_frame, op_addr]}
stop: [moved+0, moved.body]
known:
  - in: moved
    unwinder: [libdw, libdw:inlined]
    arch: arm
    blame: unwinder
    why: It evaluates a 32-bit target's expressions in 64 bits. A sum with an address above 2 GiB carries.
