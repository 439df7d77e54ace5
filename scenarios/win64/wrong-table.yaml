about: A table that understates its allocation is blamed, and the unwinder is not.
arch: x86_64
functions:
  main: {frame: win64, calls: f}
  f:
    asm: "sub $56, %rsp; .seh_stackalloc 40; .seh_endprologue; nop; add $56, %rsp; ret"
known: {in: f, blame: metadata, why: It takes 56 bytes and declares 40.}
