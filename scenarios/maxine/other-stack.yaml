about: C code calls Java on a higher stack, so that the older anchors lie below the newer frames.
arch: [x86_64, aarch64, sparcv9]
stacks: {fibre: {place: above}}
functions:
  main: {frame: maxine.baseline, calls: resume}
  resume: {stack: fibre, calls: task}
  task: {frame: maxine.baseline}
