about: Every shape signs its return address.
functions:
  main:    {sign: a, frame: sp, size: 20000, calls: dynamic}
  dynamic: {sign: b, frame: alloca, recurse: 2, calls: aligned}
  aligned: {sign: a, frame: realign, saves: 4, calls: vectors}
  vectors: {sign: b, frame: scalable, calls: last}
  last:    {sign: a, frame: leaf}
known:
  - &libdw
    in: main
    unwinder: [libdw, libdw:inlined]
    diagnosis: signature bits left in
    why: It leaves the signature bits in return addresses.
  - {<<: *libdw, in: dynamic}
  - {<<: *libdw, in: aligned}
  - {<<: *libdw, in: vectors}
  - {<<: *libdw, in: last}
  - in: vectors
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    why: It loses VG above frame 0, so the walk ends at a scalable frame.
