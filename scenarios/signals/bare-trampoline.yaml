about: The trampoline has no CFI, as in the AArch64 vDSO, so an unwinder must know its code.
functions:
  main:    {calls: work}
  work:    {frame: sp, saves: 2}
  handler: {}
signal: {at: work, handler: handler, trampoline: none}
known: {in: sigreturn, blame: missing, why: The trampoline has no table entry.}
