about: The personality and the LSDA have the same encoding as the addresses of code.
functions:
  main:   {calls: [absptr, udata4, udata8, sdata2]}
  absptr: &frame {frame: sp, saves: 1, dialect: [personality, lsda, absptr]}
  udata4: {<<: *frame, dialect: [direct_personality, lsda, udata4]}
  udata8: {<<: *frame, dialect: [personality, lsda, udata8]}
  sdata2: {<<: *frame, dialect: [personality, lsda, sdata2]}
