about: Linux's RISC-V trampoline has an FDE with no rules, and no `nop` before it.
arch: riscv64
functions:
  main:    {calls: work}
  work:    {frame: sp, size: 48}
  handler: {}
signal: {at: work.body, handler: handler, trampoline: linux}
stop: handler.body
known:
  - {in: sigreturn, blame: missing, diagnosis: stopped early,
     why: No table covers the byte before the return address.}
  - {in: sigreturn, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
