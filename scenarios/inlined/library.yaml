about: The addresses in a library's DWARF leave out its load bias.
modules: {lib: {}}
functions:
  main: {inlined: setup, calls: work}
  work: {module: lib, recurse: 2, inlined: [step, check]}
