about: Frames that begin as an interrupt's do, with and without an error code.
arch: x86_64
functions:
  main:  {frame: win64, saves: 2, calls: trap}
  trap:  {frame: win64, machine_frame: true, saves: 2, calls: coded}
  coded: {frame: win64, machine_frame: error_code, frame_register: rbp, saves: 1, calls: spread}
  spread: {frame: win64, machine_frame: true, frame_register: r13, frame_offset: 240, saves: 18,
           save_by: move, calls: large}
  large: {frame: win64, machine_frame: true, saves: 3, size: 9000, calls: leaf}
  leaf:  {frame: leaf}
expect: full
