about: The pc is in the first of two executable segments that lie differently in the file.
origin: https://github.com/libunwind/libunwind/pull/926
functions:
  main:  {calls: other}
  other: {segment: 2, calls: first}
  first: {frame: sp, size: 64}
stop: first
expect: {frames: [first, other, main, _start]}
known:
  in: first
  unwinder: broken:last-segment
  diagnosis: stopped early
  blame: unwinder
  why: It counts from the second segment's base, and so looks up another address.
