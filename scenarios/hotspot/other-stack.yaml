about: C code moves to a higher stack before it calls Java again.
stacks: {side: {place: above}}
functions:
  main:     {calls: run}
  run:      {frame: hotspot.compiled, calls: schedule}
  schedule: {stack: side, calls: task}
  task:     {frame: hotspot.interpreted, locals: [id]}
