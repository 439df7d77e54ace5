about: A tail call hands on a return address that has been checked and is no longer signed.
functions:
  main:   {sign: a, calls: first, noreturn_call: die}
  first:  {sign: a, tail_call: second}
  second: {sign: b, frame: leaf, tail_call: third}
  third:  {sign: b, record: top}
  die:    {sign: a}
known:
  - &libdw
    in: main
    unwinder: [libdw, libdw:inlined]
    diagnosis: signature bits left in
    why: It leaves the signature bits in return addresses.
  - {<<: *libdw, in: first}
  - {<<: *libdw, in: second}
  - {<<: *libdw, in: third}
  - {<<: *libdw, in: die}
