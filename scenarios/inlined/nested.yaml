about: Functions inlined into native code. Each call returns to just past the inlined range.
functions:
  main:  {line: 10, inlined: [{method: parse, line: 20}, {method: next_token, line: 30}], calls: fill}
  fill:  {frame: sp, size: 32, saves: 2, inlined: read_block, calls: plain}
  plain: {calls: copy}
  copy:  {frame: alloca, method: memcpy, line: 5}
