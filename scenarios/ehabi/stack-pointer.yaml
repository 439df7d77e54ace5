about: The sp is popped, or taken from a register. Where a body's rules change, another entry begins.
arch: arm
modules:
  program: {unwind_info: ehabi}
stacks: {side: {}}
functions:
  main:     {frame: sp, saves: 2, size: 16, stack: side, calls: [saved, pushing, direct]}
  saved:    {frame: sp, saves: 2, sp_rule: saved, calls: leaf}
  direct:   {sp_rule: saved, unwind_info: pop_pc, noreturn_call: last}
  pushing:  {frame: sp, arguments: 3, calls: leaf}
  last:     {thumb: true}
  leaf:     {frame: leaf}
known:
  - in: last
    unwinder: libgcc
    diagnosis: stopped early
    why: On ARM it loses an interrupted frame's ip. It keeps its own control block in r12.
  - in: main
    unwinder: gdb
    verdict: gave_up
    why: On ARM it guesses frame 0 from the code, even where .ARM.exidx is right.
  - in: direct
    unwinder: gdb
    verdict: gave_up
    why: It takes the return address from lr even if .ARM.exidx pops it into pc.
