about: In a PE module the ordinary shapes take the forms that Windows's compilers give them.
arch: x86_64
modules: {program: {format: pe}}
functions:
  main:    {frame: fp, calls: plain}
  plain:   {frame: sp, size: 64, saves: 2, recurse: 2, calls: dynamic}
  dynamic: {frame: alloca, saves: 3, calls: aligned}
  aligned: {frame: realign, size: 100, saves: [xmm6], calls: leaf}
  leaf:    {frame: leaf, saves: 1}
expect: full
