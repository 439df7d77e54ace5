about: A valid CFA expression uses DW_OP_deref_size. It adds rsp+8 and a word that it multiplies by 0.
arch: x86_64
functions:
  main: {bytes: c3, rare: true, unwind_info: {bytes: 0f 09 77 08 77 00 94 08 30 1e 22}}
stop: main
known:
  in: main
  unwinder: [libdw, libdw:inlined]
  verdict: crash
  blame: unwinder
  why: >-
    DW_OP_deref_size in a CFA expression crashes it. expr_eval() asks its frame for the ELF class,
    and for the CFA's expression that frame is NULL.
