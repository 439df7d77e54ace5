about: A function makes a call without saying where it put x30, so its rule leads back to itself.
arch: aarch64
functions:
  main: {calls: f}
  f:    {asm: "mov x9, x30; bl leaf; ret x9"}
  leaf: {asm: ret}
stop: leaf
known:
  - {in: f, blame: metadata, diagnosis: stopped early, why: The table does not mention x9.}
  - {in: f, blame: metadata, verdict: gave_up, why: A guess must be marked as one.}
  - in: f
    unwinder: [libdw, libdw:inlined]
    diagnosis: loop
    why: >-
      It never checks that a step makes progress. dwfl_thread_getframes() does not compare a frame
      with the one before, so only the callback can end such a walk.
  - in: f
    unwinder: libgcc
    diagnosis: loop
    why: It never checks that a step makes progress.
  - in: f
    unwinder: llvm-libunwind
    diagnosis: loop
    why: It checks neither that a step makes progress nor that an address can be read (still in 22).
