about: Compiled locals are in slots, under an oop map. Some are inlined, dead or out of scope.
arch: x86_64
functions:
  main:
    frame: azul.c2
    method: shop.Till$Drawer.open(J)V
    bci: 4
    with: {class: string}
    locals:
      - {name: cents, type: long, value: 250}
      - {name: label, type: reference}
      - {name: spare, live: false}
    inlined:
      - method: shop.Cart.total()I
        bci: 9
        locals: [{name: coupon, type: reference, value: null}, {name: i, value: 3, in_scope: false}]
    calls: read
  read: {frame: azul.c1, method: read, bci: 2, size: 40, calls: clock}
  clock: {frame: azul.native, method: java.lang.System.nanoTime()J, calls: gettime}
  gettime: {frame: leaf}
