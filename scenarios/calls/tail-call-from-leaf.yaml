about: A function with no frame jumps to one that has a frame.
functions:
  main:   {saves: 2, calls: thunk}
  thunk:  {frame: leaf, tail_call: target}
  target: {size: 16, saves: 2}
