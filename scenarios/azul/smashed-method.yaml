about: An interpreted frame's method is overwritten. The frames inside it must still be right.
arch: x86_64
functions:
  main: {frame: azul.interpreted, calls: middle}
  middle: {frame: azul.interpreted, locals: [i], calls: leaf}
  leaf: {frame: azul.interpreted, locals: [j]}
stop: leaf
damage: {set: middle.method, to: 0x41414141}
