about: A walk ends at the sentinel, whatever C frames started the thread, and however often.
arch: x86_64
functions:
  main: {saves: 3, calls: [start, start]}
  start: {frame: jikes.thread, calls: run}
  run: {frame: jikes.baseline, method: Thread.run()V}
