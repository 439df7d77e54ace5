about: The code that sets a frame register is undone, so its offset is subtracted and not added.
origin: https://github.com/google/orbit/pull/3443
arch: x86_64
functions:
  main: {frame: win64, saves: 2, calls: f}
  f:    {frame: win64, saves: 3, size: 96, frame_register: rbp, frame_offset: 64, calls: leaf}
  leaf: {frame: leaf}
expect: full
known:
  in: f
  unwinder: broken:win64-no-frame-offset
  verdict: wrong
  blame: unwinder
  why: It gets rsp back wrongly from rbp, and so looks for every slot in the wrong place.
