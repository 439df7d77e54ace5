about: Thousands of frames whose rules are expressions, which no fast path takes.
arch: x86_64
stop: leaf@1
functions:
  main: {calls: deep}
  deep: {frame: sp, recurse: 4200, calls: leaf, dialect: expressions}
  leaf: {frame: leaf}
