about: The caller's sp is in a register and then in a slot, as in longjmp() and setcontext().
functions:
  main:    {frame: sp, calls: [with_fp, without, leaf]}
  with_fp: {sp_rule: saved, size: 24, saves: 1, calls: plain}
  without: {sp_rule: saved, frame: sp, saves: 2, calls: plain}
  leaf:    {sp_rule: saved, frame: leaf}
  plain:   {frame: leaf}
known:
  - in: [with_fp, without, leaf]
    unwinder: [libunwind, libunwind:cached]
    arch: x86_64
    diagnosis: wrong sp
    blame: unwinder
    why: It takes the CFA for the caller's sp, whatever rule rsp has.
