about: The root clears x29, as the ABI asks, and has a table.
arch: aarch64
functions:
  main: {}
stop: main.body@1
known:
  - in: main
    unwinder: libunwind:local
    why: >-
      On AArch64 it drops a caller whose x29 is 0 (new by 1.8.1). unw_step() takes that for the end
      of the chain, though the table has just given the caller.
