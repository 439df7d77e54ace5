about: Functions that move rsp and have no entry. The rule for a leaf finds code, data, junk or 0.
arch: x86_64
functions:
  main:      {frame: win64, calls: [over_code, over_data, over_junk, over_zero]}
  over_code: {asm: "lea main + 9(%rip), %rax; push %rax; call leaf; pop %rax; ret"}
  over_data: {asm: "lea 1f(%rip), %rax; push %rax; call leaf; pop %rax; ret; .data; .quad 0; 1: .quad 0"}
  over_junk: {asm: "push $0x1234; call leaf; pop %rax; ret"}
  over_zero: {asm: "push $0; call leaf; pop %rax; ret"}
  leaf:      {frame: win64, size: 8}
stop: leaf.body
modules: {program: {format: pe}}
known:
  - {in: [over_data, over_junk], blame: missing, diagnosis: stopped early, why: It has no entry.}
  - {in: [over_code, over_zero], blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - {in: [over_code, over_data], unwinder: dbghelp, verdict: wrong,
     why: 'StackWalk64 takes any frame with no entry for a leaf, and cannot mark that as a guess.'}
  - {in: over_zero, unwinder: dbghelp, verdict: cut_short, why: StackWalk64 takes the 0 for the end.}
