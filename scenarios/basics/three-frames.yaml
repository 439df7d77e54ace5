about: Three frames, the middle one without a frame pointer.
functions:
  main:  {calls: parse}
  parse: {frame: sp, size: 4096, saves: 3, calls: emit}
  emit:  {frame: leaf}
