about: All of a frame's rows follow its prologue, as old clang wrote them, and none its epilogue.
origin: https://github.com/libunwind/libunwind/issues/792
arch: aarch64
functions:
  main:   {calls: caller}
  caller: {frame: sp, size: 64, calls: sampled}
  sampled:
    asm: |
      sub sp, sp, #96; stp x29, x30, [sp, #80]; add x29, sp, #80
      .cfi_def_cfa x29, 16; .cfi_offset x29, -16; .cfi_offset x30, -8
      ldp x29, x30, [sp, #80]; add sp, sp, #96; ret
stop: sampled
expect: {frames: [sampled, caller, main, _start]}
known:
  - &table {in: sampled, blame: metadata, why: The caller's sp is wrong and its rule counts from it.}
  - {<<: *table, unwinder: broken:unchecked-pc, verdict: crash}
  - in: sampled
    unwinder: libgcc
    diagnosis: wild read
    why: >-
      It checks no address before it reads it. It looks for a trampoline at the wrong return
      address.
