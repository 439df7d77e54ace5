about: A control. The same frame has its record at the bottom.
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
      stp x29, x30, [sp, #0]
      .cfi_offset x29, -0x1f0
      .cfi_offset x30, -0x1e8
      add x29, sp, #0
      walk:
      ldp x29, x30, [sp, #0]
      .cfi_restore x29
      .cfi_restore x30
      add sp, sp, #0x1f0
      .cfi_def_cfa_offset 0
      ret
stop: sample.walk
