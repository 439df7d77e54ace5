about: A search among thousands of FDEs, with an index and without. Each neighbour's rules are wrong.
modules: {lib: {dialect: no_index}}
functions:
  main:      {calls: [indexed, unindexed]}
  indexed:   {frame: sp, neighbours: 5000}
  unindexed: {frame: sp, neighbours: 1100, module: lib}
