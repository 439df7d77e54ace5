about: The FDE of a function's warm part starts from the rule at entry, though a frame is open.
origin: https://github.com/llvm/llvm-project/issues/211392
arch: x86_64
functions:
  main: {calls: split}
  split:
    asm: |
      push $7; .cfi_def_cfa_offset 16
      jmp warm
      back: pop %rax; .cfi_def_cfa_offset 8
      ret; .cfi_endproc
      .section .text.warm
      warm: .cfi_startproc; call callback; jmp back
  callback: {}
stop: callback
expect: {frames: [callback, split.warm, main, _start]}
known:
  - &table {in: split.warm, blame: metadata, why: The local 7 passes for the return address.}
  - {<<: *table, unwinder: broken:unchecked-pc, verdict: crash, why: It reads the code at 7.}
  - in: split.warm
    unwinder: libgcc
    diagnosis: wild read
    why: >-
      It checks no address before it reads it. It looks for a trampoline at the wrong return
      address.
