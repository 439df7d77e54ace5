about: The interrupted window is in the signal frame alone, and its save area holds zeros.
origin: https://github.com/libunwind/libunwind/pull/1034
arch: sparcv9
windows: live
functions:
  main: {calls: f}
  f:
    asm: |
      save %sp, -176, %sp
      .cfi_window_save; .cfi_register 15, 31; .cfi_def_cfa_register 30
      clrx [%sp + 2047 + 112]; clrx [%sp + 2047 + 120]
      busy: ret; restore
  handler: {frame: leaf}
signal: {at: f.busy, handler: handler}
stop: handler
expect: {frames: [handler, sigreturn, f, main, _start]}
known:
  - in: f
    unwinder: broken:signal-stale-window
    diagnosis: stopped early
    why: It takes %i6 and %i7 from the save area, and a zero there ends the walk.
