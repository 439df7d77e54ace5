about: A frame's method id is overwritten. The frames inside it must still be right.
arch: x86_64
functions:
  main: {frame: jikes.baseline, calls: middle}
  middle: {frame: jikes.baseline, calls: inner}
  inner: {frame: jikes.baseline, calls: leaf}
  leaf: {frame: jikes.baseline}
stop: leaf
damage: {set: middle.method_id, to: 0x41414141}
