about: An entry frame's anchor leads back to the call stub that it has called.
arch: x86_64
stop: inner.body
damage:
  - {set: to_inner.anchor_sp, to: call_stub.sp}
  - {set: to_inner.anchor_fp, to: call_stub.fp}
functions:
  main:  {calls: outer}
  outer: {frame: hotspot.compiled, calls: visit}
  visit: {calls: inner}
  inner: {frame: hotspot.interpreted}
