about: Each read fails in turn, in a walk that crosses a signal frame.
functions:
  main:    {calls: work}
  work:    {saves: 2}
  handler: {frame: leaf}
signal: {at: work+0, handler: handler}
stop: handler+0
damage: {unreadable: every}
known:
  - &ends
    in: [main, work, sigreturn]
    unwinder: [libdw, libdw:inlined]
    verdict: cut_short
    why: A return address that it cannot recover ends the walk, with no error.
  - {<<: *ends, in: handler, arch: x86_64}
  - in: [handler, sigreturn, work, main]
    unwinder: libgcc
    diagnosis: wild read
    why: It checks no address before it reads it.
  - in: [_start, main]
    unwinder: gdb
    arch: [aarch64, arm]
    verdict: wrong
    why: When a read of the code at the pc fails, it takes the frame for a stub's and ignores the table.
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: Until `save` has run, the caller's sp is 2047 too high. So no walk gets past frame 0.
