about: >-
  C code with neither unwind tables nor a frame pointer lies between Java frames, and on top of
  them. Only the anchors lead across it.
stop: blind_top.body
functions:
  main:     {calls: run}
  run:      {frame: hotspot.interpreted, locals: [depth], with: {threads: 1}, calls: blind}
  blind:    {frame: sp, size: 40, saves: 2, unwind_info: none, calls: callback}
  callback: {frame: hotspot.compiled, inlined: [{}], calls: allocate}
  allocate: {frame: hotspot.stub, calls: blind_top}
  blind_top: {frame: sp, size: 24, saves: 2, unwind_info: none}
known:
  - {in: blind_top, verdict: gave_up, blame: missing,
     why: "It lists every frame, and so cannot skip any. hotspot:java is exact here."}
