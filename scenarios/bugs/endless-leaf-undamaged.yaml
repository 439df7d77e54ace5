about: A control. A real leaf has its caller's sp, and must still be unwound.
origin: https://github.com/rust-minidump/rust-minidump/issues/428
arch: aarch64
functions:
  main:   {calls: middle}
  middle: {calls: leaf}
  leaf:   {frame: leaf}
stop: leaf
expect: {frames: [leaf, middle, main, _start]}
