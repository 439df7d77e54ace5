about: Libraries with no .eh_frame_hdr, with one that has no table, and with 64-bit entries.
modules:
  no_index: {dialect: no_index}
  empty_index: {dialect: empty_index}
  wide_index: {dialect: wide_index}
functions:
  main:
    calls: [no_index, empty_index, wide_index, second, third]
  no_index:    &frame {frame: sp, size: 200, saves: 2, calls: leaf, module: no_index}
  empty_index: {<<: *frame, module: empty_index}
  wide_index:  {<<: *frame, module: wide_index}
  second:      {frame: sp, size: 40, module: no_index}
  third:       {frame: sp, size: 72, module: empty_index}
  leaf:        {frame: leaf}
