about: The table does not follow rsp from one stack probe to the next.
origin: https://github.com/rust-lang/rust/issues/83139
arch: x86_64
functions:
  main: {calls: big}
  big:
    asm: |
      .rept 2; sub $4096, %rsp; movq $0, (%rsp); .endr
      sub $8, %rsp; .cfi_def_cfa_offset 8208
      add $8200, %rsp; .cfi_def_cfa_offset 8
      ret
stop: big
expect: {frames: [big, main, _start]}
known:
  - &table {in: big, blame: metadata, why: What lies in the new page passes for a return address.}
  - {<<: *table, unwinder: broken:unchecked-pc, verdict: crash, why: It reads the code there.}
  - in: big
    unwinder: libgcc
    diagnosis: wild read
    why: >-
      It checks no address before it reads it. It looks for a trampoline at the wrong return
      address.
