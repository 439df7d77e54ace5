about: The rarer ways to end an epilog.
arch: x86_64
functions:
  main:
    frame: win64
    saves: 3
    calls: [repeated, popping, bounded, bounded_jump, short, register, imported, bare_import, memory,
            pushless, restart]
  repeated:     &returns {frame: win64, saves: 3, size: 16, win64_dialect: rep_ret}
  popping:      {<<: *returns, win64_dialect: ret_imm}
  bounded:      {<<: *returns, win64_dialect: bnd}
  restart:      {<<: *returns, win64_dialect: restart}
  short:        &jumps {<<: *returns, tail_call: leaf, win64_dialect: short_jump}
  bounded_jump: {<<: *jumps, win64_dialect: [bnd, import_jump]}
  register:     {<<: *jumps, win64_dialect: register_jump}
  imported:     {<<: *jumps, win64_dialect: import_jump}
  bare_import:  {<<: *jumps, win64_dialect: bare_import_jump}
  memory:       {<<: *jumps, win64_dialect: memory_jump}
  pushless:     {<<: *jumps, saves: 0, win64_dialect: [bare_import_jump, mov_release]}
  leaf:         {frame: leaf}
expect: full
known:
  - &wine
    in: [short, register, imported, bare_import, memory, pushless]
    unwinder: dbghelp
    verdict: cut_short
    blame: unwinder
    why: Wine does not take a jump out of the function for the end of an epilog.
  - {<<: *wine, in: [bounded, bounded_jump], why: Wine does not know the bnd prefix.}
  - <<: *wine
    in: restart
    why: Wine follows a jump to the function's own first byte, and so misses that it ends an epilog.
