about: CIEs that no dialect has. Each function's FDE is written out, and begins after a `nop`.
arch: x86_64
functions:
  main: {calls: [large_factor, null_pointers, short_pointers, aligned]}
  large_factor:
    rare: true
    asm: |
      nop; .cfi_endproc
      0: jmp 1f; .fill 61, 1, 0xcc; 1: push %rbx
      jmp 2f; .fill 61, 1, 0xcc; 2: pop %rbx
      ret; 5:
      .section .eh_frame, "a"
      6: .long 7f - . - 4, 0
      .byte 1; .asciz "zR"; .byte 64, 0x78, 16, 1, 0x1b  # the code alignment factor is 64
      .byte 0x0c, 7, 8, 0x90, 1; .balign 8, 0
      7: .long 8f - . - 4, . - 6b
      .long 0b - ., 5b - 0b; .byte 0; .byte 0x41, 0x0e, 16, 0x41, 0x0e, 8
      .balign 8, 0; 8:
  null_pointers:
    rare: true
    asm: |
      nop; .cfi_endproc
      0: push %rbx; pop %rbx; ret; 5:
      .section .eh_frame, "a"
      6: .long 7f - . - 4, 0
      .byte 1; .asciz "zPLR"; .byte 1, 0x78, 16, 7
      .byte 0x9b; .long 0; .byte 0x9b, 0x1b  # 0 is null, though these are relative and indirect
      .byte 0x0c, 7, 8, 0x90, 1; .balign 8, 0
      7: .long 8f - . - 4, . - 6b
      .long 0b - ., 5b - 0b; .byte 4; .long 0; .byte 0x41, 0x0e, 16, 0x41, 0x0e, 8
      .balign 8, 0; 8:
  short_pointers:
    rare: true
    asm: |
      nop; .cfi_endproc
      0: push %rbx; pop %rbx; ret; 5:
      .section .eh_frame, "a"
      6: .long 7f - . - 4, 0
      .byte 1; .asciz "zPLR"; .byte 1, 0x78, 16, 5
      .byte 0x02; .short 0; .byte 0x02, 0x1b  # DW_EH_PE_udata2
      .byte 0x0c, 7, 8, 0x90, 1; .balign 8, 0
      7: .long 8f - . - 4, . - 6b
      .long 0b - ., 5b - 0b; .byte 2; .short 0; .byte 0x41, 0x0e, 16, 0x41, 0x0e, 8
      .balign 8, 0; 8:
  aligned:
    rare: true
    asm: |
      nop; .cfi_endproc
      0: push %rbx; pop %rbx; ret; 5:
      .section .eh_frame, "a"
      6: .long 7f - . - 4, 0
      .byte 1; .asciz "zR"; .byte 1, 0x78, 16, 1, 0x50  # DW_EH_PE_aligned
      .byte 0x0c, 7, 8, 0x90, 1; .balign 8, 0
      7: .long 8f - . - 4, . - 6b
      .quad 0b, 5b - 0b; .byte 0; .byte 0x41, 0x0e, 16, 0x41, 0x0e, 8
      .balign 8, 0; 8:
