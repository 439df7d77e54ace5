about: An LSDA that counts from its function, and aligned addresses that need padding. Each FDE begins after a `nop`.
arch: x86_64
functions:
  main: {calls: [relative_lsda, padded]}
  relative_lsda:
    rare: true
    asm: |
      nop; .cfi_endproc
      0: push %rbx; pop %rbx; ret; 5: .byte 0xff, 0xff, 1, 0  # an LSDA with no call sites
      .section .eh_frame, "a"
      6: .long 7f - . - 4, 0
      .byte 1; .asciz "zLR"; .byte 1, 0x78, 16, 2, 0x43, 0x1b  # DW_EH_PE_funcrel | DW_EH_PE_udata4
      .byte 0x0c, 7, 8, 0x90, 1; .balign 8, 0
      7: .long 8f - . - 4, . - 6b
      .long 0b - ., 5b - 0b; .byte 4; .long 5b - 0b; .byte 0x41, 0x0e, 16, 0x41, 0x0e, 8
      .balign 8, 0; 8:
  padded:
    rare: true
    asm: |
      nop; .cfi_endproc
      0: push %rbx; 1: pop %rbx; 2: ret; 5:
      .section .eh_frame, "a"
      6: .long 7f - . - 4, 0
      .byte 1; .asciz "zR"; .byte 1, 0x78, 16, 1, 0x50  # DW_EH_PE_aligned
      .byte 0x0c, 7, 8, 0x90, 1; .balign 8, 0
      7: .long 8f - . - 4, . - 6b
      .quad 0b, 5b - 0b; .byte 0
      .fill 7, 1, 0; .byte 0x01; .balign 8, 0; .quad 1b  # DW_CFA_set_loc, and seven bytes of padding
      .byte 0x0e, 16, 0, 0x01; .balign 8, 0; .quad 2b     # and four
      .byte 0x0e, 8
      .balign 8, 0; 8:
