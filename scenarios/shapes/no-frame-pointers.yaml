about: Only the tables can say where these frames end.
functions:
  main:   {frame: sp, size: 24, calls: middle}
  middle: {frame: sp, calls: inner}
  inner:  {frame: sp, size: 200, saves: 2}
