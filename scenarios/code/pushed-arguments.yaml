about: The sp moves around each call. With a landing pad, DW_CFA_GNU_args_size says how far.
functions:
  main:        {calls: [with_fp, without, fp_with_pad, sp_with_pad, ending]}
  with_fp:     {arguments: 2, saves: 1, calls: leaf}
  without:     {arguments: 3, saves: 1, frame: sp, calls: [leaf, leaf]}
  fp_with_pad: {arguments: 2, saves: 1, landing_pad: true, calls: leaf}
  sp_with_pad: {arguments: 17, saves: 1, landing_pad: true, frame: sp, calls: leaf}
  leaf:        {frame: leaf}
  die:         {frame: leaf}
  ending:      {arguments: 1, frame: sp, noreturn_call: die}
