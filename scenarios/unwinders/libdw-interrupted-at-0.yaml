about: A handler runs after a call through a null pointer.
arch: aarch64
functions:
  main:    {calls: f}
  f:       {asm: "str x30, [sp, #-16]!; .cfi_def_cfa_offset 16; .cfi_offset x30, -16; blr xzr"}
  handler: {frame: leaf}
signal: {at: fault, handler: handler}
known:
  - {in: sub_0, blame: missing, diagnosis: stopped early, why: No table covers address 0.}
  - {in: sub_0, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - in: sigreturn
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    blame: unwinder
    why: >-
      It takes a pc of 0 for the end of the stack, even out of a signal frame. So a crash handler
      sees nothing of what called the null pointer. See handle_cfi().
  - in: sub_0
    unwinder: libgcc
    diagnosis: stopped early
    why: A pc with no table ends the walk as the root does.
