about: Functions with a personality, an LSDA, and a landing pad after the epilogue or in a cold part.
functions:
  main:    {calls: [with_fp, without, split, wide]}
  with_fp: &frame {landing_pad: true, size: 24, saves: 2, calls: leaf}
  without: {<<: *frame, frame: sp}
  split:   {<<: *frame, cold: true}
  wide:    {<<: *frame, dialect: wide_personality}
  leaf:    {frame: leaf}
