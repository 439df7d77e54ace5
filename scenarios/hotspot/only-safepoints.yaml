about: By default the VM describes only safepoints. Between them, the inlined methods are a guess.
expect: honest
functions:
  main:  {calls: outer}
  outer: {frame: hotspot.deoptimised, with: {scopes: safepoints}, inlined: [{locals: [a]}], calls: [inner, leaf]}
  inner: {frame: hotspot.compiled, with: {values: narrow, segmented: true}, inlined: [{}, {}], calls: leaf}
  leaf:  {frame: hotspot.interpreted}
