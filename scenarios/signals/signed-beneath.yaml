about: Signals land on functions that sign with either key, before, while and after x30 is signed.
arch: aarch64
functions:
  main:    {sign: a, calls: work}
  work:    {sign: b, record: top, calls: leaf}
  leaf:    {sign: a, frame: leaf}
  handler: {}
signal: {at: every, handler: handler}
known:
  - in: [main, work, leaf]
    unwinder: [libdw, libdw:inlined]
    diagnosis: signature bits left in
    why: It leaves the signature bits in return addresses.
