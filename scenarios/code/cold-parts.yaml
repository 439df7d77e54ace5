about: A cold part has its own symbol, and an FDE that begins with the frame already made.
functions:
  main:      {calls: [with_fp, without, realigned, ending]}
  with_fp:   &frame {cold: true, size: 24, saves: 2, calls: leaf}
  without:   {<<: *frame, frame: sp, recurse: 1}
  realigned: {<<: *frame, frame: realign}
  ending:    {cold: true, frame: sp, saves: 1, noreturn_call: die}
  leaf:      {cold: true, frame: leaf, saves: 1}
  die:       {frame: leaf}
