about: Baseline frames with arguments that the callee pops, and locals of every type.
arch: x86_64
functions:
  main:
    frame: jikes.baseline
    method: Shop.main([Ljava/lang/String;)V
    bci: 4
    locals: [{name: args, type: reference}, {name: total, type: long}, count]
    calls: [price, price]
  price:
    frame: jikes.baseline
    method: Shop.price(IF)D
    bci: 300
    with: {arguments: 2}
    locals:
      - {name: item, value: -1}
      - {name: rate, type: float}
      - {name: result, type: double}
      - {name: coupon, type: reference, value: null}
      - {name: spare, live: false}
