about: Code runs with no frame before the prologue, though it lies after the epilogue.
functions:
  main:    {calls: [with_fp, without, ending]}
  with_fp: {shrink_wrap: true, size: 24, saves: 2, calls: leaf}
  without: {shrink_wrap: true, frame: sp, saves: 3, epilogues: 2, landing_pad: true, calls: leaf}
  leaf:    {shrink_wrap: true, frame: leaf, saves: 1}
  die:     {frame: leaf}
  ending:  {shrink_wrap: true, frame: sp, noreturn_call: die}
