about: Tables with no rows for prologues or epilogues are still right at every call.
functions:
  main:   {unwind_info: body, saves: 2, calls: middle}
  middle: {unwind_info: body, frame: sp, size: 64, saves: 2, calls: leaf}
  leaf:   {frame: leaf}
stop: [calls, leaf]
