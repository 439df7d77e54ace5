about: Every shape of frame in Thumb code, whose instructions take two bytes or four.
arch: arm
functions:
  main:    {thumb: true, calls: plain}
  plain:   {thumb: true, frame: sp, saves: [r4, r9], size: 4, calls: large}
  large:   {thumb: true, frame: sp, size: 20500, calls: dynamic}
  dynamic: {thumb: true, frame: alloca, saves: 2, size: 5000, calls: aligned}
  aligned: {thumb: true, frame: realign, record: top, saves: 6, recurse: 1, calls: leaf}
  leaf:    {thumb: true, frame: leaf, saves: [r8], size: 12}
