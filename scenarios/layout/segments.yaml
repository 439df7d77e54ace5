about: Three executable segments, each with another difference between address and file offset.
modules: {lib: {}}
functions:
  main:   {calls: second}
  second: {segment: 2, frame: sp, calls: near}
  near:   {module: lib, calls: far}
  far:    {module: lib, segment: 3, frame: sp, calls: third}
  third:  {segment: 3, frame: leaf}
