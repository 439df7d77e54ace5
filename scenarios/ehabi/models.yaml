about: The same frame under each model, with opcodes that fit three bytes and with more.
arch: arm
modules:
  program: {unwind_info: ehabi}
functions:
  main:    {frame: sp, calls: [inline, pr0, pr1, pr2, generic, cleanup]}
  inline:  &frames {frame: sp, size: 16, saves: 4, calls: long}
  pr0:     {<<: *frames, unwind_info: extab_pr0}
  pr1:     {<<: *frames, unwind_info: extab_pr1}
  pr2:     {<<: *frames, unwind_info: extab_pr2, saves: 12, thumb: true}
  generic: {<<: *frames, unwind_info: generic_personality}
  cleanup: {<<: *frames, landing_pad: true, saves: [r5, r9, d8, d10], size: 3000}
  long:    {frame: alloca, saves: 10}
known:
  - in: [long, pr2, cleanup]
    unwinder: gdb
    verdict: wrong
    why: On ARM it guesses frame 0 from the code, even where .ARM.exidx is right. Its prologue analysers misread vpush.
