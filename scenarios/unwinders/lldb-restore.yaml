about: A realigned frame's epilogue has popped rbp, and DW_CFA_restore drops the rule for it.
arch: x86_64
functions: {main: {calls: aligned}, aligned: {frame: realign}}
stop: aligned+0x28
known:
  - in: aligned
    unwinder: lldb
    diagnosis: stopped early
    why: >-
      It ignores DW_CFA_restore unless the CIE has a rule (gone in 22). So it reads the caller's rbp
      through the popped one, and drops the caller, whose CFA is then 0.
