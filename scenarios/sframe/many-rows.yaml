about: Functions have 128 bytes and more under one-byte starts, and more rows than one byte or 15 bits can count.
arch: [x86_64, aarch64]
modules:
  program: {unwind_info: [sframe, reversed_fres]}
functions:
  main:  {frame: sp, size: 16, unused_code: 140, calls: [many, most]}
  many:  {frame: sp, size: 32, unused_code: 1100, unwind_info: repeated_fres}
  most:  {frame: sp, size: 48, unused_code: 132000, unwind_info: repeated_fres}
