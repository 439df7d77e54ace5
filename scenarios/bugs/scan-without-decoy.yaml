about: A control. With a plain number in the frame, a scan finds the true caller.
origin: https://github.com/getsentry/symbolic/pull/904
arch: x86_64
functions:
  main:   {calls: opaque}
  opaque: {unwind_info: none, asm: "push $7; busy: pop %rax; ret"}
stop: opaque.busy
expect: {frames: [opaque, main, _start]}
known: {in: opaque, blame: missing, why: Only a scan of the stack can find the caller.}
