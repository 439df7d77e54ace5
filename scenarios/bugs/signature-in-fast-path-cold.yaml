about: A control. With one walk nothing is cached, and the signature is stripped.
origin: https://github.com/libunwind/libunwind/issues/1055
arch: aarch64
functions:
  main:   {calls: signer}
  signer: {sign: true, calls: leaf}
  leaf:   {frame: leaf}
stop: leaf+0
expect: {frames: [leaf, signer, main, _start]}
known:
  in: signer
  unwinder: [libdw, libdw:inlined]
  diagnosis: signature bits left in
  why: It leaves the signature bits in return addresses.
