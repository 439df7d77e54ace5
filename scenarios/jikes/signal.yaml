about: A profiler's signal lands on every instruction, even where the thread's field lags behind.
arch: x86_64
functions:
  main: {frame: jikes.baseline, locals: [count], calls: copy}
  copy: {frame: sp, saves: 1, calls: progress}
  progress: {frame: jikes.baseline, with: {arguments: 1}}
  sample: {frame: leaf}
signal: {at: every, handler: sample}
