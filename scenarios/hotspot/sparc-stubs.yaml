about: Stubs that open no window, though one has a `save` before it. No table describes them.
arch: sparcv9
stop: [routine.leaf, adapter.leaf, via_get]
functions:
  run: {frame: hotspot.compiled, calls: [routine, adapter, next, via_get]}
  routine:
    frame: hotspot.blob
    asm: |
      ba leaf
      nop
      save %sp, -176, %sp
      leaf: nop
  adapter:
    frame: hotspot.blob
    blob: I2C/C2I adapters
    asm: |
      sub %sp, 16, %sp
      leaf: add %sp, 16, %sp
  next:    {frame: hotspot.blob, blob: I2C/C2I adapters, asm: 'mov %sp, %o5'}
  via_get: {frame: hotspot.blob, blob: vtable chunks, tail_call: get}
  get:     {frame: hotspot.compiled}
known:
  - {in: [routine, adapter], verdict: gave_up, blame: missing,
     why: On SPARC the reference knows only the VM's own prologues.}
