about: The interpreter calls the VM and a native method itself, with its sp aligned and not.
arch: [x86_64, aarch64]
functions:
  main:     {calls: run}
  run:      {frame: hotspot.compiled, calls: [loop, hash]}
  loop:     {frame: hotspot.call_vm, locals: [i], with: {monitors: 1}, calls: [count, load]}
  count:    {}
  load:     {calls: define}
  define:   {frame: hotspot.call_vm, calls: count}
  hash:     {frame: hotspot.native_entry, calls: identity}
  identity: {calls: callback}
  callback: {frame: hotspot.interpreted, calls: sine}
  sine:     {frame: hotspot.math}
