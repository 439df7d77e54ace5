about: Return addresses signed with either key, and checked by autiasp or by retab.
functions:
  main:  {sign: true, calls: parse}
  parse: {sign: b, record: top, saves: 2, calls: plain}
  plain: {calls: emit}
  emit:  {sign: a, frame: sp, record: top}
known:
  - &libdw
    in: main
    unwinder: [libdw, libdw:inlined]
    diagnosis: signature bits left in
    why: It leaves the signature bits in return addresses.
  - {<<: *libdw, in: parse}
  - {<<: *libdw, in: emit}
