about: A signal lands in the delay slot of `return`, when the window is already the caller's.
arch: sparcv9
functions:
  main: {calls: f}
  f:
    asm: |
      save %sp, -176, %sp
      .cfi_remember_state
      .cfi_window_save; .cfi_register 15, 31; .cfi_def_cfa_register 30
      cmp %i7, 0
      return %i7 + 8
      .cfi_restore_state
       movne %xcc, 1, %o0
  handler: {saves: 2}
signal: {at: f, handler: handler}
stop: handler
expect: {frames: [handler, sigreturn, f, main, _start]}
known:
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
