about: To pop the sp or the pc marks no signal frame, so a caller's last call is looked up in its own entry.
arch: arm
modules:
  program: {unwind_info: ehabi}
stop: last+4
functions:
  main:      {frame: sp, size: 16, noreturn_call: pops_sp}
  pops_sp:   {frame: sp, size: 32, sp_rule: saved, noreturn_call: pops_both}
  pops_both: {frame: sp, size: 48, sp_rule: saved, unwind_info: pop_pc, noreturn_call: pops_pc}
  pops_pc:   {frame: sp, size: 64, unwind_info: pop_pc, noreturn_call: next}
  next:      {frame: sp, size: 80, calls: last}
  last:      {frame: leaf}
known:
  - in: pops_pc
    unwinder: gdb
    verdict: hang
    why: It takes the return address from lr even if .ARM.exidx pops it into pc.
