about: Each read fails in turn, of the stack and of the side tables.
arch: x86_64
functions:
  main: {frame: jikes.baseline, locals: [count], calls: sum}
  sum: {frame: jikes.opt, inlined: [add], calls: check}
  check: {frame: jikes.baseline, calls: write}
  write: {frame: leaf}
stop: calls
damage: {unreadable: every}
