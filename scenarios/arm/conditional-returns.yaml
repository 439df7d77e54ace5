about: A return with a condition may or may not happen. In Thumb code it ends an IT block.
arch: arm
functions:
  main:  {calls: [arm, thumb]}
  arm:   &frame {frame: sp, epilogues: 2, shrink_wrap: true, recurse: 2}
  thumb: {<<: *frame, thumb: true}
