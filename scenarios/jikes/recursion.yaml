about: Frames of one method differ only in their identity.
arch: x86_64
functions:
  main: {frame: jikes.baseline, recurse: 3, locals: [depth], with: {arguments: 1}, calls: inner}
  inner: {frame: jikes.opt, recurse: 2, inlined: step, calls: leaf}
  leaf: {frame: jikes.baseline}
expect: honest
