about: Interpreted methods with locals of every type, operands and a monitor.
functions:
  main: {calls: run}
  run:
    frame: hotspot.interpreted
    method: demo.Task.run
    bci: 4
    locals: [{name: this, type: reference}, {name: total, type: long}, count]
    with: {operands: 2, monitors: 1}
    calls: [step, finish]
  step:
    frame: hotspot.interpreted
    method: demo.Task.step
    locals: [{name: ratio, type: double}, {name: weight, type: float}, {name: next, type: reference, value: 0}]
  finish: {frame: hotspot.interpreted, method: demo.Task.finish}
