about: A signal lands on b's first instruction, and the byte before that has a's last rule.
origin: https://github.com/libunwind/libunwind/pull/1059
functions:
  main:    {size: 128, calls: b}
  a:       {frame: sp, record: top, size: 64, noreturn_call: die}
  b:       {}
  die:     {}
  handler: {}
signal: {at: b+0, handler: handler}
stop: handler
expect: {frames: [handler, sigreturn, b, main, _start]}
known:
  - &entry {in: b, unwinder: broken:signal-minus-1, verdict: wrong, why: It unwinds b by a's rule.}
  - {<<: *entry, unwinder: broken:cache-drops-signal, why: It does so once its cache is warm.}
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
