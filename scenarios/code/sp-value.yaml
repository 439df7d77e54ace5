about: The caller's sp is a distance from the CFA.
functions:
  main:    {frame: sp, calls: [with_fp, without, leaf]}
  with_fp: {sp_rule: value, size: 24, saves: 1, calls: plain}
  without: {sp_rule: value, frame: sp, saves: 2, calls: plain}
  leaf:    {sp_rule: value, frame: leaf}
  plain:   {frame: leaf}
known:
  - in: [with_fp, without, leaf]
    unwinder: [libunwind, libunwind:cached]
    arch: x86_64
    diagnosis: wrong sp
    blame: unwinder
    why: It takes the CFA for the caller's sp, whatever rule rsp has.
