about: For ARM, gcc 12 has one row for an epilogue that frees its frame in two steps.
program: ../../build/corpus/probes-arm-gcc-O2
known:
  - in: [unrolled, looped]
    blame: metadata
    why: Between the two additions to the sp, the CFA is still that of the whole frame.
