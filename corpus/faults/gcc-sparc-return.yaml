about: gcc 12 describes the delay slot of SPARC's `return` as if the window were still open.
program: ../../build/corpus/recursion-sparcv9-gcc-O2
stop: fibonacci
known:
  - in: fibonacci
    diagnosis: caller skipped
    blame: metadata
    why: The window is restored before the delay slot runs, so %i6 and %i7 are already the caller's.
