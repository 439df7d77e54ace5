about: A recursive function that leaves by a tail call.
functions:
  main: {calls: walk}
  done: {frame: sp, size: 16}
  walk: {size: 32, saves: 1, recurse: 2, tail_call: done}
