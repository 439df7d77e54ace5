about: The first function leaves by a jump, so another returns to _start.
functions:
  main:  {saves: 1, tail_call: other}
  leaf:  {frame: leaf}
  other: {frame: sp, calls: leaf}
