about: No walker can follow a stub's jump. What it learnt under an earlier caller must not be used.
arch: x86_64
stop: [stub+0x0@1, stub.lost@2]
functions:
  run: {frame: hotspot.compiled, calls: [stub, other]}
  other: {frame: hotspot.compiled, calls: stub}
  stub:
    frame: hotspot.blob
    asm: |
      test %rsp, %rsp
      jz 1f
      jnz lost
      1: ret
      lost: lea 1b(%rip), %rcx
      not %rcx
      not %rcx
      jmp *%rcx
known:
  - {in: stub, verdict: gave_up, blame: missing, why: Nothing says where the jump leads.}
