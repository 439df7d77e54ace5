about: Linux's RISC-V trampoline has an FDE with no rules, and no `nop` before it. Only its code tells.
arch: riscv64
functions:
  main:    {calls: work}
  work:    {frame: sp, size: 48}
  handler: {}
signal: {at: work.body, handler: handler, trampoline: linux}
stop: handler.body
known:
  - {in: sigreturn, blame: missing, why: No table covers the byte before the return address.}
