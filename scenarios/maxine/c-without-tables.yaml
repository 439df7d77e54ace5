about: C code with no unwind tables hides nothing, because an anchor names the stub that called it.
arch: [x86_64, aarch64, sparcv9]
functions:
  main: {frame: maxine.baseline, calls: draw}
  draw: {frame: sp, size: 24, saves: 6, unwind_info: none, calls: repaint}
  repaint: {frame: maxine.baseline}
stop: [draw, repaint]
