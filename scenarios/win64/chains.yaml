about: Pieces of a function at the ends of chains from 1 to 32 links, and one with an indirect entry.
arch: x86_64
functions:
  main:     {frame: win64, saves: 4, calls: [once, framed, thrice, deepest, indirect]}
  once:     &frame {frame: win64, saves: 3, calls: leaf, win64_dialect: chained_body}
  framed:   {<<: *frame, frame_register: r14, frame_offset: 48}
  thrice:   {<<: *frame, save_by: chain}
  deepest:  {<<: *frame, win64_dialect: deep_chain}
  indirect: {<<: *frame, win64_dialect: indirect_entry}
  leaf:     {frame: leaf}
expect: full
