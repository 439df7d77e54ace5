about: Cold parts lie after all functions, in entries that are chained to those of their hot parts.
arch: x86_64
functions:
  main:    {frame: win64, saves: 3, calls: [plain, framed, wrapped], noreturn_call: leaf, cold: true}
  plain:   &cold {frame: win64, saves: 3, cold: true, calls: callee}
  framed:  {<<: *cold, frame_register: rbp, frame_offset: 32}
  wrapped: {<<: *cold, save_by: chain}
  callee:  {frame: win64, saves: 1}
  leaf:    {frame: leaf}
expect: full
