about: A call that never returns ends its function, so the return address has no function entry.
origin: https://github.com/dotnet/runtime/pull/102258
arch: x86_64
functions:
  main:  {frame: win64, calls: [empty, f]}
  f:     {frame: win64, saves: 1, noreturn_call: fatal, padding: false}
  empty: {bytes: c3}
  fatal: {frame: win64, size: 16}
expect: full
known:
  - in: f
    unwinder: [broken:win64-no-minus-1, dbghelp]
    blame: unwinder
    why: It looks up the return address, finds no entry, and takes f for a leaf.
  - in: f
    unwinder: broken:win64-epilog-in-caller
    blame: unwinder
    why: It takes the neighbour's ret for the end of f's epilog.
