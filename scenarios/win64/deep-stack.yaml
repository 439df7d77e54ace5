about: Thousands of frames.
arch: x86_64
functions:
  main: {frame: win64, calls: down}
  down: {frame: win64, saves: [rbx, xmm6], recurse: 3000, calls: leaf}
  leaf: {frame: leaf}
stop: leaf
expect: full
