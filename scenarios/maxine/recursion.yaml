about: Frames of one method differ in identity, and a limit on frames can fall anywhere among them.
arch: [x86_64, aarch64, sparcv9]
functions:
  main: {frame: maxine.baseline, with: {parameters: 1}, locals: [depth], recurse: 3, calls: fold}
  fold: {frame: maxine.opt, recurse: 2}
expect: honest
