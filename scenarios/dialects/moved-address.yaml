about: DW_OP_addr in the .debug_frame of a library gives an address that moves with it.
modules:
  lib: {}
functions:
  main:  {calls: moved}
  moved: {module: lib, frame: sp, saves: 1, dialect: [debug_frame, op_addr]}
stop: [moved+0, moved.body]
