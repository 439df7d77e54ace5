about: The load in a call's delay slot faults, so the call has set %o7 but its frame never begins.
arch: sparcv9
functions:
  main: {calls: f}
  f:
    asm: |
      save %sp, -176, %sp
      .cfi_window_save; .cfi_register 15, 31; .cfi_def_cfa_register 30
      call g
       ldx [%g0], %o0
      ret
       restore
  g:       {}
  handler: {}
signal: {at: fault, handler: handler}
stop: handler
expect: {frames: [handler, sigreturn, f, main, _start]}
known:
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
