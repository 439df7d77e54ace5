about: An int3 after a call that never returns keeps the return address inside its function.
arch: x86_64
functions:
  main:  {frame: win64, calls: [last, fatal]}
  fatal: {frame: win64, saves: 2, noreturn_call: last}
  last:  {frame: win64, size: 64, saves: 1}
expect: full
