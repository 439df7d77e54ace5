about: Each form of allocation. From a page up, the prolog calls __chkstk before it moves rsp.
arch: x86_64
functions:
  main:   {frame: win64, size: 80, calls: medium}
  medium: {frame: win64, size: 3000, saves: 1, calls: paged}
  paged:  {frame: win64, size: 9000, saves: 2, calls: huge}
  huge:   {frame: win64, size: 600000, saves: 1}
expect: full
