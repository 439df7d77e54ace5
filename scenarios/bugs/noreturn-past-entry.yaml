about: A call that never returns ends its function, without the padding that Windows needs there.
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
    unwinder: broken:win64-no-minus-1
    diagnosis: stopped early
    blame: metadata
    why: Like Windows, it looks up the return address. That has no entry, so f passes for a leaf.
  - in: f
    unwinder: dbghelp
    diagnosis: stopped early
    blame: metadata
    why: Wine finds f's entry by the call, but takes the neighbour's ret for the end of f's epilog.
