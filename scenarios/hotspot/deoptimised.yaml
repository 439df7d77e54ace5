about: Two frames are deoptimised while they wait, so their callees return to deopt handlers.
functions:
  main: {calls: outer}
  outer:
    frame: hotspot.deoptimised
    locals: [{name: list, type: reference}]
    inlined: [{method: demo.List.size, locals: [count]}]
    calls: [warm, inner]
  warm:  {frame: hotspot.compiled}
  inner: {frame: hotspot.deoptimised, with: {compiler: c1}, calls: load}
  load:  {frame: hotspot.interpreted, calls: define_class}
  define_class: {saves: 2}
