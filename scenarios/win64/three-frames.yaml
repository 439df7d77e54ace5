about: Frames that are found from rsp and the function table, above a leaf that has no entry.
arch: x86_64
functions:
  main:  {frame: win64, calls: parse}
  parse: {frame: win64, size: 200, saves: 3, calls: emit}
  emit:  {frame: leaf}
expect: full
