about: A program lies above 2 GiB, so that four bytes hold its addresses only if they are unsigned.
modules: {program: {base: 0x88000000}}
functions:
  main:   {calls: [udata4, absptr, debug]}
  udata4: &frame {frame: sp, saves: 1, dialect: [udata4, set_loc, direct_personality, lsda]}
  absptr: {<<: *frame, dialect: absptr}
  debug:  {<<: *frame, dialect: debug_frame}
