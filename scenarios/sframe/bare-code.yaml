about: An FDE with no row for a pc says nothing there. Only in version 3 does a plain one with none mark the root.
arch: [x86_64, aarch64]
modules:
  program: {unwind_info: [sframe_v3, rowless_fdes]}
  two:     {unwind_info: [sframe_v2, rowless_fdes]}
  one:     {unwind_info: [sframe_v1, rowless_fdes]}
  late:    {unwind_info: [sframe_v3, late_fres]}
  later:   {unwind_info: [sframe_v1, late_fres]}
signal: {at: main.body@1, handler: handler, trampoline: none}
functions:
  main:    {frame: sp, size: 16}
  handler: {frame: sp, calls: [a, b, c, d, e, after_a, after_b, after_c, after_d, after_e]}
  a:       &bare {frame: sp, size: 32, unwind_info: none}
  after_a: &described {frame: sp, size: 48}
  b:       {<<: *bare, module: two}
  after_b: {<<: *described, module: two}
  c:       {<<: *bare, module: one}
  after_c: {<<: *described, module: one}
  d:       {<<: *bare, module: late}
  after_d: {<<: *described, module: late}
  e:       {<<: *bare, module: later}
  after_e: {<<: *described, module: later}
known:
  - {in: [a, b, c, d, e, sigreturn], blame: missing, verdict: gave_up}
