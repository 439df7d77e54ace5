about: A saved frame pointer leads back to its own frame.
arch: [x86_64, aarch64]
modules:
  program: {unwind_info: sframe}
damage: {set: inner.frame_pointer, to: inner.fp}
stop: leaf
functions:
  main:  {frame: alloca, calls: inner}
  inner: {frame: alloca, calls: leaf}
  leaf:  {frame: leaf}
