about: Each way to bring rsp back to the pushes. An unwinder must know only `add` and `lea`.
arch: x86_64
functions:
  main:
    frame: win64
    saves: 8
    calls: [add_8, add_32, add_wide, lea_8, lea_32, lea_wide, lea_down, lea_and_add, mov, mov_framed,
            sub, rex_pops]
  add_8:       &frame {frame: win64, saves: 2, save_by: move, win64_dialect: reused_slot}
  add_32:      {<<: *frame, size: 300}
  add_wide:    {<<: *frame, win64_dialect: [reused_slot, wide_release]}
  lea_8:       {<<: *frame, frame_register: rsi}
  lea_32:      {<<: *frame, frame_register: r15, frame_offset: 16, size: 300}
  lea_wide:    {<<: *frame, frame_register: rdi, win64_dialect: [reused_slot, wide_release]}
  lea_down:    {<<: *frame, frame_register: r13, frame_offset: 240}
  lea_and_add: &pushes {frame: win64, saves: 3, size: 64, frame_register: r13, frame_offset: 32,
                        win64_dialect: add_release}
  mov_framed:  {<<: *pushes, win64_dialect: mov_release}
  mov:         {frame: win64, saves: 3, size: 64, win64_dialect: mov_release}
  sub:         {frame: win64, saves: 3, size: 128, win64_dialect: sub_release}
  rex_pops:    {frame: win64, saves: 8, size: 8, win64_dialect: rex_pops}
expect: full
