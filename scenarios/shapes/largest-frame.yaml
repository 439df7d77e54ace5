about: A frame of 1 MiB with no frame pointer.
functions:
  main: {calls: huge}
  huge: {frame: sp, size: 0x100000, saves: 1, calls: leaf}
  leaf: {frame: leaf}
