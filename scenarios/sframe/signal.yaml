about: Version 3 marks a signal frame, so that the interrupted pc is looked up as it is.
arch: x86_64
modules:
  program: {unwind_info: sframe_v3}
signal: {at: every, handler: handler, stack: above}
stop: handler.body
functions:
  main:    {frame: alloca, calls: inner}
  inner:   {frame: sp, size: 32, saves: 2}
  handler: {frame: sp, saves: fp}
