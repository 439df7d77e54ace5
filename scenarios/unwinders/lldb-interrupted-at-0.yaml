about: A call through a null pointer faults, and the trampoline is the innermost frame.
arch: x86_64
functions: {main: {calls: f}, f: {asm: "xor %eax, %eax; call *%rax"}, handler: {}}
signal: {at: fault, handler: handler}
stop: sigreturn+0x1
known:
  - {in: sub_0, blame: missing, diagnosis: stopped early, why: No table covers address 0.}
  - {in: sub_0, unwinder: [libunwind, libunwind:cached], diagnosis: wrong register}
  - {in: sigreturn, unwinder: [libdw, libdw:inlined], verdict: cut_short}
  - in: sigreturn
    unwinder: lldb
    diagnosis: stopped early
    why: >-
      A pc of 0 ends the walk if the trampoline is frame 0 (gone in 22). It allows that pc only
      above a frame that it has marked as a trap handler.
