about: Modules with no .eh_frame_hdr, with one that has no table, and with fields of each size.
modules:
  program: {dialect: absptr}
  short_head: {dialect: sdata2}
  no_index: {dialect: no_index}
  empty_index: {dialect: empty_index}
  wide_index: {dialect: wide_index}
functions:
  main:
    calls: [no_index, empty_index, wide_index, second, third, short_head]
  no_index:    &frame {frame: sp, size: 200, saves: 2, calls: leaf, module: no_index}
  empty_index: {<<: *frame, module: empty_index}
  wide_index:  {<<: *frame, module: wide_index}
  second:      {frame: sp, size: 40, module: no_index}
  third:       {frame: sp, size: 72, module: empty_index}
  short_head:  {<<: *frame, module: short_head}
  leaf:        {frame: leaf}
known:
  - in: short_head
    unwinder: [libdw, libdw:inlined]
    arch: sparcv9
    verdict: gave_up
    why: >-
      It reads an index's two-byte fields in the host's byte order. parse_eh_frame_hdr() does not set
      other_byte_order.
