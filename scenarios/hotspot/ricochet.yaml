about: A method handle's adapter leaves a ricochet frame, under interpreted and compiled callers.
arch: sparcv9
functions:
  main:    {calls: run}
  run:     {frame: hotspot.interpreted, with: {operands: 1}, calls: collect}
  collect: {frame: hotspot.ricochet, calls: [filter, target]}
  filter:  {frame: hotspot.interpreted, locals: [a, b, c]}
  target:  {frame: hotspot.compiled, locals: [{name: handle, type: reference}], calls: box}
  box:     {frame: hotspot.ricochet, calls: value_of}
  value_of: {frame: hotspot.compiled}
