about: >
  Signals land on branches of each kind and in their delay slots, and the handler changes the
  condition codes. If one resumes at the wrong place, or with the wrong codes, the program traps.
arch: sparcv9
functions:
  main: {calls: branches}
  branches:
    asm: |
      clr %o1
      cmp %o1, 1                ! less, and it stays so to the end
      bl %xcc, 1f               ! taken
       add %o1, 1, %o1
      illtrap
      1: bge %icc, wrong        ! not taken
       add %o1, 2, %o1
      bl,a %xcc, 2f             ! annulling, taken: the slot runs
       add %o1, 4, %o1
      illtrap
      2: be,a %xcc, wrong       ! annulling, not taken: it does not
       illtrap
      ba,a %xcc, 3f             ! nor does it here
       illtrap
      3: brnz %o1, 4f           ! taken, though the slot changes the register
       sub %o1, 7, %o1
      illtrap
      4: brnz %o1, wrong        ! each slot ran once
       nop
      bl 5f                     ! taken, though the slot changes the codes
       cmp %o1, 0
      illtrap
      5: bne %xcc, wrong
       nop
      retl
       nop
      wrong: illtrap
  handler: {asm: "rd %ccr, %o0; retl; wr %o0, 0xff, %ccr"}
signal: {at: branches, handler: handler}
