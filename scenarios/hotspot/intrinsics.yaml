about: Stubs with no frame size, where only the instructions still to come tell the way back.
arch: [x86_64, aarch64]
functions:
  main:      {calls: run}
  run:       {frame: hotspot.compiled, with: {leaf_calls: true, intrinsic: branches}, calls: [sums, constants, tiered, sine]}
  tiered:
    frame: hotspot.compiled
    locals: [kept]
    with: {compiler: c1, leaf_calls: true, intrinsic: switch}
    calls: [transfers, branches, registers]
  sums:      {frame: hotspot.blob, with: {intrinsic: sums}}
  constants: {frame: hotspot.blob, with: {intrinsic: constants}}
  transfers: {frame: hotspot.blob, with: {intrinsic: transfers}}
  branches:  {frame: hotspot.blob, with: {intrinsic: branches}}
  registers: {frame: hotspot.blob, with: {intrinsic: registers}}
  sine:      {frame: hotspot.math}
