about: Code that no FDE covers lies on both sides of code that has one.
arch: [x86_64, aarch64]
modules:
  program: {unwind_info: sframe}
functions:
  main:   {calls: [before, middle, after]}
  before: {frame: sp, size: 16, unwind_info: none}
  middle: {frame: sp, size: 48}
  after:  {frame: sp, size: 80, unwind_info: none}
known:
  - {in: [before, after], blame: missing, diagnosis: stopped early}
  - {in: [before, after], blame: missing, verdict: gave_up}
