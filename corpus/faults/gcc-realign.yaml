about: gcc 12 describes a realigned frame wrongly in its epilogue.
program: ../../build/corpus/realign-x86_64-gcc-O2
known:
  - in: aligned_with_alloca
    diagnosis: wrong register
    blame: metadata
    why: The saved registers are described relative to rbp, even after `pop rbp` has changed it.
