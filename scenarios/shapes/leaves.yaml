about: A leaf under each other shape. Where there is a link register, the return address stays in it.
functions:
  main:    {calls: [leaf, fixed]}
  fixed:   {frame: sp, size: 32, calls: [leaf, dynamic]}
  dynamic: {frame: alloca, calls: [leaf, aligned]}
  aligned: {frame: realign, size: 64, calls: leaf}
  leaf:    {frame: leaf}
