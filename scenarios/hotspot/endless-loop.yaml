about: >-
  A compiled loop has no way out, so only its poll says how the frame stands. The method closes the
  loop itself, by writing a jump over the instruction after its poll, and exits on the second turn.
arch: [x86_64, aarch64]
stop: spin.turn@1..spin.turn@2
functions:
  spin:
    frame: hotspot.compiled
    calls: work
    asm:
      x86_64: |
        .set poll, call + 5
        .set after_poll, poll + 10
        lea after_poll(%rip), %rdi
        movw $0xeb + (turn - after_poll - 2 & 0xff) * 256, %bx
        mov %rdi, %r8
        and $-4096, %rdi
        mov $4096, %esi
        mov $7, %edx
        mov $10, %eax         # mprotect
        syscall
        mov %bx, (%r8)
        mov $1, %r9d
        jmp call
        leave_loop: mov $231, %eax
        xor %edi, %edi
        syscall
        ud2
        turn: push %rax
        pop %rax
        dec %r9d
        js leave_loop
        jmp poll
        call:
      aarch64: |
        .set poll, call + 4
        .set after_poll, poll + 8
        adr x11, after_poll
        and x0, x11, #-4096
        mov x1, #4096
        mov x2, #7
        mov x8, #226          // mprotect
        svc #0
        ldr w0, back
        str w0, [x11]
        mov x14, #1
        b call
        back: b . + (turn - after_poll)
        leave_loop: mov x8, #94
        mov x0, #0
        svc #0
        turn: stp x0, x1, [sp, #-16]!
        ldp x0, x1, [sp], #16
        subs x14, x14, #1
        b.mi leave_loop
        b poll
        call:
  work: {frame: hotspot.compiled}
