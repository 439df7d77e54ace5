about: On AArch64, libdw's fallback for a function with no table entry repeats a frame.
program: ../../build/corpus/no_cfi-aarch64-gcc-O2
stop: square
known:
  - {in: without_cfi, blame: missing, diagnosis: stopped early, why: No table covers it.}
  - {in: without_cfi, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
  - in: without_cfi
    unwinder: [libdw, libdw:inlined]
    diagnosis: frame repeated
    blame: missing
    why: >-
      It goes by x29 and x30, and does not say that it is a guess. The function's own call has
      changed x30, so a frame repeats.
