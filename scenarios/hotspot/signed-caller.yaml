about: The first walk must carry the signature's mask across Java frames, to C that signs.
arch: aarch64
stop: leaf.body@1
functions:
  main: {sign: true, calls: run}
  run:  {frame: hotspot.compiled, calls: leaf}
  leaf: {frame: hotspot.compiled}
