about: No entry lies before a library's first functions or after its last, and empty functions share addresses.
arch: arm
modules:
  program: {unwind_info: [ehabi, empty_entries]}
  lib:     {unwind_info: [ehabi, open_ends]}
  one:     {unwind_info: [ehabi, open_ends]}
stop: [main, before, first, last, only, leaf]
functions:
  main:   {frame: sp, size: 8, calls: [before, first, last, only, leaf]}
  before: {module: lib, frame: sp, size: 16, unwind_info: none}
  first:  {module: lib, frame: sp, size: 32}
  last:   {module: lib, frame: sp, size: 48, unused_code: 400, calls: leaf}
  only:   {module: one, frame: sp, size: 64, calls: leaf}
  leaf:   {frame: leaf}
known:
  - {in: before, blame: missing, diagnosis: stopped early}
  - {in: before, blame: missing, verdict: gave_up}
  - in: leaf
    unwinder: libunwind:local
    why: On ARM the local walker uses the row before an interrupted instruction (still in 1.8.1).
