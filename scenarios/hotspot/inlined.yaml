about: Three methods in one frame, with locals on the stack, in a register, and dead.
functions:
  main: {calls: parse}
  parse:
    frame: hotspot.compiled
    method: demo.Parser.parse
    bci: 12
    locals: [{name: this, type: reference, register: true}, {name: unused, live: false}]
    inlined:
      - {method: demo.Parser.next, bci: 300, locals: [{name: position, type: long}]}
      - {method: demo.Lexer.peek, bci: 7, locals: [{name: text, type: reference}, index]}
    calls: [fill, check]
  fill:  {frame: hotspot.interpreted, locals: [length]}
  check: {frame: hotspot.compiled, inlined: [{method: demo.Lexer.isEnd}]}
