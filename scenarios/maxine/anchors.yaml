about: Java calls C, which calls Java, which calls C. Anchors lead past each run of C frames.
arch: [x86_64, aarch64, sparcv9]
functions:
  main: {frame: maxine.baseline, locals: [count], calls: sort}
  sort: {frame: maxine.native, with: {parameters: 1}, calls: [qsort, clock]}
  qsort: {saves: 2, calls: partition}
  partition: {frame: sp, saves: 6, calls: compare}
  compare: {frame: maxine.opt, calls: clock}
  clock: {frame: leaf}
