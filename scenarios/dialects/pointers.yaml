about: Each encoding of the addresses in an FDE.
functions:
  main:
    calls: [absptr, udata4, udata8, sdata2, sdata8]
  absptr: &frame {frame: sp, size: 200, saves: 2, calls: leaf, dialect: absptr}
  udata4: {<<: *frame, dialect: udata4}
  udata8: {<<: *frame, dialect: udata8}
  sdata2: {<<: *frame, dialect: sdata2}
  sdata8: {<<: *frame, dialect: sdata8}
  leaf:   {frame: leaf}
