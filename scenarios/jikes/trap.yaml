about: A trap frame is only a header, and only half of its method id is written.
arch: x86_64
functions:
  main: {frame: jikes.baseline, method: Parser.next()C, bci: 12, calls: trap}
  trap: {frame: jikes.trap, method: <hardware trap>, calls: deliver}
  deliver: {frame: jikes.baseline, method: RuntimeEntrypoints.deliverHardwareException(II)V}
