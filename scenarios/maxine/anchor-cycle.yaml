about: An anchor is made its own predecessor. The walk must end, with the inner frames right.
arch: [x86_64, aarch64, sparcv9]
functions:
  main: {frame: maxine.baseline, calls: draw}
  draw: {calls: repaint}
  repaint: {frame: maxine.baseline}
stop: repaint
damage: {set: to_repaint.anchor_previous, to: to_repaint.anchor_previous}
