about: In a new thread, the rule of musl's clone gives back the same pc and sp.
origin: https://github.com/llvm/llvm-project/pull/103476
arch: x86_64
stacks: {thread: {}}
functions:
  main: {calls: clone}
  clone:
    asm: |
      mov $0x10f00, %edi; movabs $thread.top - 8, %rsi; mov $56, %eax; syscall
      pop %rdi; .cfi_adjust_cfa_offset -8
      call worker
      xor %edi, %edi; mov $231, %eax; syscall
  worker: {}
stop: worker
expect: {frames: [worker, clone]}
known:
  - in: clone
    unwinder: [libdw, libdw:inlined, broken:no-cycle-check]
    diagnosis: loop
    blame: metadata
    why: The table gives the root a caller, and the walker never asks whether a step got anywhere.
  - in: clone
    unwinder: libgcc
    diagnosis: loop
    why: It never checks that a step makes progress.
