about: A jump through memory without REX.W is a tail call after an epilog, and elsewhere a switch.
arch: x86_64
functions:
  main:
    frame: win64
    saves: 8
    calls: [after_pop, after_long_pop, after_add, after_long_add, after_discard, after_flags,
            after_chain, switch, framed_switch, pushless_switch, word_switch]
  after_pop:       &jumps {frame: win64, saves: 2, tail_call: leaf, win64_dialect: bare_memory_jump}
  after_long_pop:  {<<: *jumps, saves: [r14, r15], size: 16}
  after_add:       {<<: *jumps, saves: 0, size: 24}
  after_long_add:  {<<: *jumps, saves: 0, size: 400}
  after_discard:   {<<: *jumps, saves: 0, size: 8, win64_dialect: [bare_memory_jump, push_rax]}
  after_flags:     {<<: *jumps, win64_dialect: [bare_memory_jump, pushed_flags]}
  after_chain:     {<<: *jumps, save_by: chain}
  switch:          &switch {frame: win64, saves: 3, size: 16, win64_dialect: memory_switch}
  framed_switch:   {<<: *switch, frame_register: rbx}
  pushless_switch: {<<: *switch, saves: 0}
  word_switch:     {<<: *switch, saves: 0, size: 8}
  leaf:            {frame: leaf}
expect: full
known:
  in: [after_pop, after_long_pop, after_add, after_long_add, after_discard, after_flags, after_chain]
  unwinder: dbghelp
  verdict: cut_short
  blame: unwinder
  why: Wine does not take a jump out of the function for the end of an epilog.
