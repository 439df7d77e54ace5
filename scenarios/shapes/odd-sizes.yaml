about: Sizes that need rounding, and sizes around the limits of immediate operands.
functions:
  main: {frame: sp, size: 1, calls: [a, b, c, d, e, f]}
  a: {frame: sp, size: 120}
  b: {frame: sp, size: 129}
  c: {size: 496, saves: 1}
  d: {size: 513, saves: 1}
  e: {frame: sp, size: 3920}
  f: {frame: sp, size: 4097}
