about: Only windows that overflowed are in memory. The other save areas are stale.
arch: sparcv9
windows: live
functions:
  main:    {calls: [descend, descend]}
  descend: {recurse: 10, calls: leaf}
  leaf:    {frame: leaf}
