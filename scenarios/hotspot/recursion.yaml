about: The same interpreted, compiled and deoptimised methods, several times over.
functions:
  main:   {calls: fold}
  fold:   {frame: hotspot.interpreted, locals: [depth], recurse: 3, calls: search}
  search: {frame: hotspot.compiled, inlined: [{locals: [key]}], recurse: 3, calls: retry}
  retry:  {frame: hotspot.deoptimised, recurse: 2}
