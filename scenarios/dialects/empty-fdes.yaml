about: Functions share their addresses with FDEs that cover nothing, and one's FDE ends with its range.
modules:
  no_index: {dialect: no_index}
functions:
  main:     {calls: [indexed, searched, debug, bare]}
  indexed:  &frame {frame: sp, saves: 1, dialect: empty_fdes}
  searched: {<<: *frame, module: no_index}
  debug:    {<<: *frame, dialect: [empty_fdes, debug_frame]}
  bare:     {frame: leaf, dialect: no_augmentation}
