about: The sample lacks a callee-saved vector register, so no frame may claim to know it.
arch: aarch64
functions:
  main:  {saves: [d8], calls: inner}
  inner: {frame: sp}
stop: inner.body
damage: {withhold: v8}
