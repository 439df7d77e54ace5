about: C code calls Java on a higher stack, so that the older frames lie below the newer ones.
arch: x86_64
stacks: {fibre: {place: above}}
functions:
  main:   {frame: jikes.baseline, calls: resume}
  resume: {stack: fibre, calls: task}
  task:   {frame: jikes.baseline}
