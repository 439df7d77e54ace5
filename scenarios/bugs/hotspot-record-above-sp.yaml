about: A native frame has its record far above its sp, and its caller is stepped over by size.
origin: https://github.com/async-profiler/async-profiler/pull/1399
arch: aarch64
functions:
  main:     {calls: run}
  run:      {frame: hotspot.compiled, calls: allocate}
  allocate: {frame: hotspot.stub, calls: sample}
  sample:
    asm: |
      sub sp, sp, #0x1f0
      .cfi_def_cfa_offset 0x1f0
      stp x29, x30, [sp, #0x1a0]
      .cfi_offset x29, -0x50
      .cfi_offset x30, -0x48
      add x29, sp, #0x1a0
      walk:
      ldp x29, x30, [sp, #0x1a0]
      .cfi_restore x29
      .cfi_restore x30
      add sp, sp, #0x1f0
      .cfi_def_cfa_offset 0
      ret
stop: sample.walk
known:
  - in: sample
    unwinder: broken:hotspot-record-at-sp
    diagnosis: wrong sp
    why: It adds the frame's size to x29, as if that were the sp.
