format: 1
about: Keys that few scenarios use, for the fuzzer to start from.
arch: amd64
stack: {size: 0x4000}
stop: ["main+0x1@1..inner+0x0", calls]
expect: safe
functions:
  main: {saves: [rbx, r12], calls: [inner, raw], unwind_info: {bytes: "41 0e 10 86 02"}}
  inner: {frame: realign, size: 24, recurse: 1}
  raw: {bytes: "90 c3"}
damage:
  - {set: inner.return_address, to: main+4}
  - {withhold: [r9]}
