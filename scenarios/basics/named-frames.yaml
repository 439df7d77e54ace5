about: Stops in one function's body, and spells out the stack there.
functions:
  main:  {calls: parse}
  parse: {frame: sp, size: 64, calls: emit}
  emit:  {size: 16}
stop: emit.body
expect: {frames: [emit, parse, main, _start]}
