about: On a thread's new stack, the rule of musl's clone gives back the same pc and sp.
origin: https://github.com/llvm/llvm-project/pull/103476
arch: x86_64
stacks: {thread: {}}
functions:
  main: {noreturn_call: clone}
  clone:
    asm: |
      movabs $thread.top - 8, %rsp
      pop %rdi; .cfi_adjust_cfa_offset -8
      call worker
      xor %edi, %edi; mov $231, %eax; syscall
  worker: {}
stop: worker
known:
  - {in: clone, blame: metadata, why: The table treats the pop as if the stack were the parent's.}
  - in: clone
    unwinder: [libdw, broken:no-cycle-check]
    diagnosis: loop
    blame: metadata
    why: It never asks whether a step got anywhere.
