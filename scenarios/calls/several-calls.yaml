about: Deep calls leave old return addresses on the stack, where later frames lie.
functions:
  main:    {calls: [deep, shallow, deep]}
  deep:    {saves: 2, calls: deeper}
  deeper:  {frame: sp, calls: leaf}
  shallow: {frame: sp, size: 256, calls: leaf}
  leaf:    {frame: leaf}
