about: A deoptimised frame's handler enters the DeoptimizationBlob.
arch: [x86_64, aarch64]
functions:
  main:  {calls: outer}
  outer: {frame: hotspot.deoptimised, with: {unpack: true}, inlined: [{locals: [a]}], calls: leaf}
  leaf:  {frame: hotspot.compiled}
known:
  - {in: deopt_blob, verdict: gave_up, blame: missing,
     why: "After its first call the blob rebuilds frames, and nothing says how the stack stands."}
