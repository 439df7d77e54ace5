about: The prologs of MSVC, clang and gcc, and the longest that there can be.
arch: x86_64
functions:
  main:         {frame: win64, saves: 8, calls: [long, long_framed, patchable, flags, push_rax,
                                                 home, home_framed, early_frame]}
  long:         &frame {frame: win64, saves: 3, calls: leaf, win64_dialect: long_prolog}
  long_framed:  {<<: *frame, frame_register: r13, saves: [rbx, xmm6]}
  patchable:    {<<: *frame, win64_dialect: rex_push}
  flags:        {<<: *frame, win64_dialect: pushed_flags}
  push_rax:     {frame: win64, size: 8, saves: 2, win64_dialect: push_rax}
  home:         {<<: *frame, saves: 6, win64_dialect: home_saves}
  home_framed:  {<<: *frame, frame_register: rbp, frame_offset: 32, win64_dialect: home_saves}
  early_frame:  {<<: *frame, frame_register: rbp, win64_dialect: early_frame}
  leaf:         {frame: leaf}
expect: full
