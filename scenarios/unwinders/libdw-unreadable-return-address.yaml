about: One return address cannot be read.
functions:
  main:   {calls: middle}
  middle: {calls: inner}
  inner:  {}
stop: inner.body
damage: {unreadable: middle.return_address}
known:
  - in: middle
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    blame: unwinder
    why: >-
      A return address that it cannot recover ends the walk, with no error. handle_cfi() treats a
      return address that it cannot compute like one that is marked undefined, so the walk returns
      0, as a complete one does.
  - in: middle
    unwinder: libgcc
    diagnosis: wild read
    why: It checks no address before it reads it.
