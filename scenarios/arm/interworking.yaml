about: Calls change the instruction set by `blx`, returns by `bx` or `pop`, and tail calls by a veneer.
arch: arm
modules: {lib: {}}
functions:
  main:     {calls: [to_arm, far]}
  to_arm:   {thumb: true, frame: sp, calls: arm_leaf, tail_call: to_thumb}
  arm_leaf: {frame: leaf}
  to_thumb: {saves: 1, tail_call: last}
  last:     {thumb: true, frame: leaf}
  far:      {thumb: true, module: lib, calls: arm_leaf, tail_call: to_thumb}
