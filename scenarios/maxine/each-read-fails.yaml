about: Each read fails in turn, of the stack and of the side tables. The walk ends with an error.
arch: [x86_64, aarch64, sparcv9]
functions:
  main: {frame: maxine.baseline, locals: [count], calls: sum}
  sum: {frame: maxine.opt, inlined: [add], calls: write}
  write: {frame: leaf}
stop: [write, sum.body@1]
damage: {unreadable: every}
