about: Samples land on the poll and the return that follow a compiled method's pops.
origin: https://github.com/open-telemetry/opentelemetry-ebpf-profiler/issues/136
arch: [x86_64, aarch64]
functions:
  main:   {calls: caller}
  caller: {frame: hotspot.compiled, size: 64, calls: method}
  method: {frame: hotspot.compiled, size: 32}
stop: method
known:
  - in: method
    unwinder: broken:hotspot-size-in-epilogue
    diagnosis: stopped early
    why: The VM publishes one size for a method's frame, and nothing marks the epilogue.
