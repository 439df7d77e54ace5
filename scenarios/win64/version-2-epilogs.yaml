about: Version 2 with two epilogs, with one as far from the end as can be, and with flags to pop.
arch: x86_64
functions:
  main:    {frame: win64, saves: 8, calls: [two, far, both, flags, small, decoys, handled, one_pop]}
  two:     &frame {frame: win64, unwind_version: 2, saves: [rbx, r12, rsi], size: 16,
                   win64_dialect: restart}
  far:     {<<: *frame, win64_dialect: early_epilog}
  both:    {<<: *frame, win64_dialect: [restart, early_epilog]}
  flags:   {<<: *frame, win64_dialect: pushed_flags}
  small:   {<<: *frame, saves: 2, size: 8, win64_dialect: push_rax}
  decoys:  {<<: *frame, win64_dialect: [false_epilogs, rep_ret]}
  one_pop: {<<: *frame, saves: 1, win64_dialect: [pushed_flags, restart]}
  handled: {<<: *frame, win64_dialect: [exception_handler, chained_body]}
expect: full
known:
  in: [two, both, one_pop]
  unwinder: dbghelp
  verdict: cut_short
  blame: unwinder
  why: Wine follows a jump to the function's own first byte, and so misses that it ends an epilog.
