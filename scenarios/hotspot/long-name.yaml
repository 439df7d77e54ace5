about: A blob's name is longer than a walker's buffer is likely to be.
arch: x86_64
stop: stub
functions:
  run: {frame: hotspot.compiled, calls: stub}
  stub:
    frame: hotspot.blob
    blob: >-
      I2C/C2I adapters(0xabababababababababababababababababababababababababababababababab
      babababababababababababababababababababababababababababababababababababababababa)
