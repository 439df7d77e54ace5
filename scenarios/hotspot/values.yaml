about: Locals that are constants, compressed references and registers, in a VM with two heaps and four threads.
functions:
  main: {calls: folded}
  folded:
    frame: hotspot.compiled
    with: {values: constant, segmented: true, threads: 3}
    locals:
      - {name: least, value: 0x80000000}
      - {name: long, type: long, value: 0xfffffffe80000001}
      - {name: gone, live: false}
      - {name: ratio, type: double, value: 0xc000000180000003}
      - {name: weight, type: float}
      - {name: none, type: reference, value: 0}
      - {name: text, type: reference}
    inlined: [{locals: [{type: reference}, {name: index, register: true}, {type: long}]}]
    calls: packed
  packed:
    frame: hotspot.compiled
    with: {values: narrow}
    locals:
      - {name: this, type: reference, register: true}
      - {name: next, type: reference}
      - {name: none, type: reference, value: 0}
      - {name: later, type: double, in_scope: false}
      - {name: earlier, in_scope: false}
    calls: blind
  blind: {frame: sp, size: 24}
