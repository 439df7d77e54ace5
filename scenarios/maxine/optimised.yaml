about: Optimised frames have no frame pointer. Their maps give inlined methods and locals at calls.
arch: [x86_64, aarch64, sparcv9]
functions:
  main:
    frame: maxine.opt
    method: Shop.main()V
    locals: [{name: cart, type: reference}]
    inlined: [{method: Cart.total()J, locals: [{name: sum, type: long}]}]
    calls: [large, leaf]
  large: {frame: maxine.opt, size: 5000, calls: leaf}
  leaf: {frame: maxine.opt}
expect: honest
