about: For ARM, clang 14 writes no rows for epilogues.
program: ../../build/corpus/dispatch-arm-clang-O2
known:
  - in: [step, apply_twice, twice_successor]
    blame: metadata
    why: After the `pop` that comes before a tail call, the body's rule still holds.
