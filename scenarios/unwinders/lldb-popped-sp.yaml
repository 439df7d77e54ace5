about: An EHABI entry takes the virtual sp from a register that it has just popped.
arch: arm
modules: {program: {unwind_info: ehabi}}
stacks: {side: {}}
functions:
  main: {calls: f}
  f:    {frame: sp, stack: side, calls: leaf, unwind_info: popped_base}
  leaf: {frame: leaf}
stop: leaf+4
known:
  - in: f
    unwinder: lldb
    why: It cannot follow EHABI's popped sp (still in 22).
