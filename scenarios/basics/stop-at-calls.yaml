about: Walks from each call instruction, and from the second entry to one function.
functions:
  main:  {saves: 2, calls: [parse, emit]}
  parse: {frame: sp, calls: emit}
  emit:  {frame: leaf}
stop: [calls, emit+0x0@2]
