about: Tables with no rows for prologues or epilogues mislead any unwinder that stops in one.
functions:
  main:   {calls: middle}
  middle: {unwind_info: body, size: 64, saves: 2, calls: leaf}
  leaf:   {frame: leaf}
known:
  - {in: middle, blame: metadata, why: The body's rule is false until the frame is built.}
