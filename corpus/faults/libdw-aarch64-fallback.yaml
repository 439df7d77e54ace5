about: On AArch64, libdw's fallback for a function with no table entry repeats a frame.
program: ../../build/corpus/no_cfi-aarch64-gcc-O2
stop: square
known:
  - {in: without_cfi, unwinder: cfi, verdict: gave_up, blame: missing, why: It never guesses.}
  - in: without_cfi
    unwinder: libdw
    diagnosis: frame repeated
    blame: missing
    why: It takes the caller from the link register, which the function's own call has changed.
