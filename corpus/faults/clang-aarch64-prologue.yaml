about: For AArch64, clang 14 writes no rows for prologues or epilogues.
program: ../../build/corpus/recursion-aarch64-clang-O2
stop: fibonacci
known:
  - in: fibonacci
    blame: metadata
    why: The entry rule lasts until the whole frame is built, and the body's rule until the return.
