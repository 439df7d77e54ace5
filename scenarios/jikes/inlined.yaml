about: Optimised frames with inline encodings. Between calls their maps do not say what is running.
arch: x86_64
functions:
  main:
    frame: jikes.opt
    method: Queue.drain()V
    bci: 4
    inlined: [{method: Queue.poll()Z, bci: 7}, {method: Node.run()V, bci: 2}]
    with: {siblings: 1}
    size: 40
    saves: 3
    calls: [task, task]
  task: {frame: jikes.opt, inlined: Task.check()V, with: {arguments: 1}, calls: log}
  log: {frame: jikes.baseline}
expect: honest
