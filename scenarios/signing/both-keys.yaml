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
    why: libdw 0.188 cannot be given the signing mask, so it takes a signed address as it is.
  - {<<: *libdw, in: parse}
  - {<<: *libdw, in: emit}
