about: C code with no unwind tables hides nothing, because the thread names the stub that called it.
arch: x86_64
functions:
  main: {frame: jikes.baseline, calls: draw}
  draw: {frame: sp, size: 24, saves: 6, unwind_info: none, calls: repaint}
  repaint: {frame: jikes.baseline}
stop: [draw, repaint]
