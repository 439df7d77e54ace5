about: Baseline frames, with parameters above the return address and other locals below the base.
arch: [x86_64, aarch64, sparcv9]
functions:
  main:
    frame: maxine.baseline
    method: Shop.main()V
    locals: [count]
    calls: [price, tidy]
  price:
    frame: maxine.baseline
    method: Shop.price(LItem;J)I
    with: {parameters: 2}
    locals:
      - {name: item, type: reference}
      - {name: cents, type: long}
      - total
      - {name: spare, live: false}
      - {name: i, in_scope: false}
  tidy: {frame: maxine.baseline}
