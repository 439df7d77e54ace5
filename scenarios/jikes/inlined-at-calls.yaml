about: At its calls, an optimised method's map gives each inlined method, so no guess is needed.
arch: x86_64
stop: calls
functions:
  main:
    frame: jikes.opt
    bci: 0
    inlined: [{method: Queue.poll()Z, bci: 0}, {method: Node.run()V, bci: 300}, {method: Node.step()V}]
    with: {siblings: 2}
    calls: [task, log]
  task: {frame: jikes.opt, calls: log}
  log:  {frame: jikes.baseline}
