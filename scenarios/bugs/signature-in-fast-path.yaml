about: The same signed frame is walked twice, the second time by a cached rule.
origin: https://github.com/libunwind/libunwind/issues/1055
arch: aarch64
functions:
  main:   {calls: signer}
  signer: {sign: true, calls: leaf}
  leaf:   {frame: leaf}
stop: leaf
expect: {frames: [leaf, signer, main, _start]}
known:
  - &signed {in: signer, unwinder: broken:cache-drops-signing, diagnosis: signature bits left in,
             why: Its cache has no room to say that the return address is signed.}
  - {<<: *signed, unwinder: [libdw, libdw:inlined],
     why: It leaves the signature bits in return addresses.}
