about: Each change of compiler goes through an adapter, which is a frame of its own.
arch: [x86_64, aarch64, sparcv9]
functions:
  main: {frame: maxine.baseline, locals: [count], calls: hot}
  hot: {frame: maxine.opt, with: {parameters: 1}, calls: [cold, plain]}
  cold: {frame: maxine.baseline, with: {parameters: 2}, locals: [left, right, sum], calls: leaf}
  plain: {frame: maxine.baseline}
  leaf: {frame: maxine.opt}
expect: honest
