about: Epilogues in the middle of a function, after which DW_CFA_restore_state brings the frame back.
functions:
  main:      {calls: [with_fp, without, realigned, recursive, jumping, ending]}
  with_fp:   &frame {epilogues: 2, size: 24, saves: 2, calls: leaf}
  without:   {<<: *frame, frame: sp, epilogues: 3}
  realigned: {<<: *frame, frame: realign}
  recursive: {<<: *frame, frame: sp, recurse: 1}
  jumping:   {frame: sp, epilogues: 2, saves: 1, tail_call: leaf}
  leaf:      {frame: leaf}
  die:       {frame: leaf}
  ending:    {frame: sp, epilogues: 2, saves: 1, noreturn_call: die}
