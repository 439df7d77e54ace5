about: On x86_64, libdw knows a caller's rbx only if the callee saved it.
program: ../../build/corpus/dispatch-x86_64-gcc-O2
stop: successor
expect: full
known:
  - in: successor
    unwinder: [libdw, libdw:inlined]
    diagnosis: register lost
    blame: unwinder
    why: >-
      It forgets rbx unless the callee has a rule for it. Its default rules for the ABI keep
      register 0, which is rax, where they mean rbx.
