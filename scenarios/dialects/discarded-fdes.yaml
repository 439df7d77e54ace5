about: The linker has dropped a large function, and left its FDE in .debug_frame with the address 0.
modules:
  lib: {}
functions:
  main: {calls: kept}
  kept: {module: lib, frame: sp, size: 40, saves: 1, dialect: discarded_fdes}
known:
  - in: kept
    unwinder: [libdw, libdw:inlined]
    blame: unwinder
    why: >-
      A discarded function's FDE hides others. It has the address 0 and its old length, and the search
      of .debug_frame takes the first that covers the pc.
