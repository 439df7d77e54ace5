about: The interpreter's locals are on a stack of their own, and their upper halves are their tags.
arch: x86_64
functions:
  main:
    frame: azul.interpreted
    method: shop.Till.main([Ljava/lang/String;)V
    bci: 12
    locals:
      - {name: cart, type: reference}
      - {name: coupon, type: reference, value: null}
      - {name: change, value: -2}
      - {name: cents, type: long, value: 0x123456789a}
      - {name: rate, type: float, value: 0x3fc00000}
      - {name: "i, j", value: 7, in_scope: false}
      - {value: 0}
    calls: [leaf, leaf]
  leaf: {frame: azul.interpreted, bci: 0}
