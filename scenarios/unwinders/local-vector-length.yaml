about: A scalable frame's CFA depends on VG.
arch: aarch64
functions: {main: {frame: scalable}}
stop: main.body@1
known:
  - in: main
    unwinder: libunwind:local
    why: >-
      The local walk cannot read VG in frame 0 (still in 1.8.1). The context has no place for it, and
      1.8.1 reads it from address 0.
