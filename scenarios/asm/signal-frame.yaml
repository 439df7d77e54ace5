about: Under a CIE that marks a signal frame, the caller's pc is looked up as it stands.
arch: x86_64
functions:
  main: {calls: marked}
  marked: {asm: ".cfi_signal_frame; nop; ret"}
