about: Java calls C, which calls Java. An entry frame's call wrapper leads past the C frames.
arch: x86_64
functions:
  main: {frame: azul.interpreted, locals: [count], calls: sort}
  sort: {frame: azul.native, calls: [qsort, clock]}
  qsort: {frame: sp, saves: 6, calls: compare}
  compare: {frame: azul.interpreted, locals: [left, right], calls: clock}
  clock: {frame: leaf}
