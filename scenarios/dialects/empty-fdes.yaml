about: Functions share their addresses with FDEs that cover nothing, and some FDEs end with their range, one at the end of its section.
modules:
  no_index: {dialect: no_index}
  debug_only: {dialect: debug_frame}
functions:
  main:     {calls: [indexed, searched, debug, bare, last]}
  indexed:  &frame {frame: sp, saves: 1, dialect: empty_fdes}
  searched: {<<: *frame, module: no_index}
  debug:    {<<: *frame, dialect: [empty_fdes, debug_frame]}
  last:     {frame: leaf, module: debug_only}
  bare:     {frame: leaf, dialect: no_augmentation}
