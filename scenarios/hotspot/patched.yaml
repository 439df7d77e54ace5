about: A stub is patched between two calls, as the VM patches and replaces its code.
arch: x86_64
functions:
  run: {frame: hotspot.compiled, calls: [stub, stub]}
  stub:
    frame: hotspot.blob
    asm: |
      lea 1f(%rip), %rdi
      and $-4096, %rdi
      mov $4096, %esi
      mov $7, %edx
      mov $10, %eax         # mprotect
      syscall
      sub $0x200, %rsp
      1: add $0x200, %rsp
      2: movb $1, 1b-3(%rip)
      movb $1, 2b-3(%rip)
