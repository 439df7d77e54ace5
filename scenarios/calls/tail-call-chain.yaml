about: Each shape is taken down before a tail call, forwards or backwards.
functions:
  main:    {calls: framed}
  last:    {frame: leaf}
  aligned: {frame: realign, size: 64, saves: 2, tail_call: last}
  framed:  {saves: 1, calls: last, tail_call: fixed}
  dynamic: {frame: alloca, saves: 2, tail_call: aligned}
  fixed:   {frame: sp, size: 48, saves: 3, tail_call: dynamic}
