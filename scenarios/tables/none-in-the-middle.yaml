about: One function has a frame pointer but no table entry.
functions:
  main:   {calls: middle}
  middle: {unwind_info: none, size: 32, calls: inner}
  inner:  {frame: sp, size: 16}
known:
  - {in: middle, blame: missing, why: An unwinder must guess or give up here.}
