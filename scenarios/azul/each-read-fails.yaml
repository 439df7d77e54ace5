about: Each read fails in turn, of both stacks and of the side tables.
arch: x86_64
functions:
  main: {frame: azul.interpreted, locals: [{name: cents, type: long}], calls: sum}
  sum: {frame: azul.c2, locals: [{name: count, register: true}], inlined: [add], calls: write}
  write: {frame: leaf}
stop: write
damage: {unreadable: every}
