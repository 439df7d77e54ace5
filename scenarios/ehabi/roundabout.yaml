about: Opcodes fill all 256 words, follow Finish, pop a register twice, and pop the sp by way of another.
arch: arm
modules:
  program: {unwind_info: ehabi}
stacks: {side: {}}
stop: leaf+4
functions:
  main:     {frame: sp, saves: 16, calls: [longest, generic, finished, twice, indirect]}
  longest:  {frame: sp, size: 8, saves: 1, calls: leaf, unwind_info: longest_entry}
  generic:  {frame: sp, size: 8, saves: 1, calls: leaf, unwind_info: [longest_entry, generic_personality]}
  finished: {frame: sp, saves: 1, calls: leaf, unwind_info: past_finish}
  twice:    {frame: sp, size: 128, saves: [r5, d15], calls: leaf, unwind_info: repeated_pops}
  indirect: {frame: sp, saves: 1, stack: side, calls: leaf, unwind_info: popped_base}
  leaf:     {frame: leaf}
known:
  - in: [longest, generic]
    unwinder: libunwind:local
    verdict: crash
    why: A long EHABI entry overruns its buffer (still in 1.8.1).
  - in: indirect
    unwinder: lldb
    why: It cannot follow EHABI's popped sp (still in 22).
