about: The caller's window is still in registers, and its save area is stale.
arch: sparcv9
windows: live
functions:
  main: {calls: f}
  f:    {}
stop: f.body
known:
  - in: f
    unwinder: [libdw, libdw:inlined]
    diagnosis: wrong register
    blame: unwinder
    why: >-
      It reads a window that was never spilled from its save area. DW_CFA_GNU_window_save means the
      save area to it, and no callback can offer a window that is still in registers. A debugger's
      stop flushes them, so this hurts only a caller that does not.
