about: The stack of locals grows up as the stack of frames grows down.
arch: x86_64
functions:
  main: {frame: azul.interpreted, locals: [depth, {name: sum, type: double}], recurse: 3, calls: fold}
  fold: {frame: azul.c1, locals: [{name: n, register: true}], recurse: 2}
expect: honest
