about: A signal lands just after the push that begins a function.
arch: x86_64
functions:
  main:   {calls: middle}
  middle: {}
stop: middle+0x1
known:
  - in: middle
    unwinder: llvm-libunwind
    blame: unwinder
    why: >-
      It uses the row before an interrupted instruction (still in 22). parseFDEInstructions() runs
      while the location is below the pc, which suits only a return address.
