about: A leaf has no table entry, as is common in hand-written assembly.
functions:
  main:   {calls: middle}
  middle: {size: 32, calls: leaf}
  leaf:   {frame: leaf, unwind_info: none}
known:
  - {in: leaf, blame: missing, why: The frame pointer still belongs to the leaf's caller.}
