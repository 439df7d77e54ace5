about: A function with a frame pointer and locals has no table entry.
arch: x86_64
functions:
  main:   {frame: sp, calls: middle}
  middle: {unwind_info: none, size: 32, calls: leaf}
  leaf:   {frame: leaf}
stop: leaf
known:
  - {in: middle, blame: missing, diagnosis: stopped early, why: No table covers it.}
  - {in: middle, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - in: middle
    unwinder: [libunwind, libunwind:cached, libunwind:local]
    diagnosis: wrong sp
    why: Following rbp, it adds 16 to the old sp, where the caller's sp is rbp + 16. See unw_step().
  - in: middle
    unwinder: libgcc
    diagnosis: stopped early
    why: A pc with no table ends the walk as the root does.
