about: A control. With one walk the cache is cold, and the interrupted pc is looked up as it is.
origin: https://github.com/libunwind/libunwind/pull/1059
functions:
  main:    {size: 128, calls: b}
  a:       {frame: sp, record: top, size: 64, noreturn_call: die}
  b:       {}
  die:     {}
  handler: {}
signal: {at: b+0, handler: handler}
stop: handler+0
expect: {frames: [handler, sigreturn, b, main, _start]}
