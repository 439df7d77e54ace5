about: Any callee-saved register can be the frame register, at any offset. Each frame calls alloca.
arch: x86_64
functions:
  main:   {frame: win64, frame_register: rbp, calls: in_rbx}
  in_rbx: {frame: win64, frame_register: rbx, frame_offset: 16, calls: in_rsi}
  in_rsi: {frame: win64, frame_register: rsi, frame_offset: 32, saves: 2, calls: in_rdi}
  in_rdi: {frame: win64, frame_register: rdi, frame_offset: 128, size: 400, calls: in_r12}
  in_r12: {frame: win64, frame_register: r12, frame_offset: 64, calls: in_r13}
  in_r13: {frame: win64, frame_register: r13, frame_offset: 240, calls: in_r14}
  in_r14: {frame: win64, frame_register: r14, saves: 7, calls: in_r15}
  in_r15: {frame: win64, frame_register: r15}
expect: full
