about: A push that the CFI does not mention. The text assembles only for x86_64.
functions:
  main: {calls: careless}
  careless:
    asm: |
      push %rbx
      pushed: pop %rbx
      ret
stop: careless.pushed
known:
  - {in: careless, blame: metadata, why: The CFA is still counted as rsp+8.}
  - in: careless
    unwinder: libgcc
    diagnosis: wild read
    why: >-
      It checks no address before it reads it. It looks for a trampoline at the wrong return
      address.
