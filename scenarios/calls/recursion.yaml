about: Frames that share a return address are not a loop.
functions:
  main: {calls: walk}
  walk: {frame: sp, size: 16, saves: 2, recurse: 3, calls: leaf}
  leaf: {frame: leaf}
