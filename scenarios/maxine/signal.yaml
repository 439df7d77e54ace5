about: A profiler's signal lands on every instruction, in adapters and round anchors too.
arch: [x86_64, aarch64, sparcv9]
functions:
  main: {frame: maxine.baseline, with: {parameters: 1}, locals: [count], calls: copy}
  copy: {frame: sp, saves: 1, calls: progress}
  progress: {frame: maxine.baseline}
  sample: {frame: leaf}
signal: {at: every, handler: sample}
