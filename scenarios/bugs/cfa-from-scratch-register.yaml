about: A signal interrupts a routine that keeps its old sp at rsp + 8 * r9, as OpenSSL's do.
origin: https://github.com/libunwind/libunwind/issues/263
arch: x86_64
functions:
  main: {calls: multiply}
  multiply:
    asm: |
      mov %rsp, %rax; .cfi_def_cfa_register %rax
      mov $4, %r9; sub $64, %rsp; mov %rax, (%rsp,%r9,8)
      # CFA = *(rsp + r9 * 8) + 8
      .cfi_escape 0x0f, 10, 0x77, 0, 0x79, 0, 0x38, 0x1e, 0x22, 0x06, 0x23, 8
      busy: mov (%rsp,%r9,8), %rsp; .cfi_def_cfa %rsp, 8
      ret
  handler: {asm: "movabs $0x123456789, %r9; walk: ret"}
signal: {at: multiply.busy, handler: handler}
stop: handler.walk
expect: {frames: [handler, sigreturn, multiply, main, _start]}
known:
  in: multiply
  unwinder: broken:signal-stale-scratch
  diagnosis: wild read
  why: It evaluates the rule with the handler's r9.
