arch: x86_64
core:
  version: 1
  file: core
  thread: 1
  registers: {pc: 0x4001a7, rax: 0xc5000002a0000000, rdx: 0x0, rcx: 0x0, rbx: 0xc5000002a0000003, rsi: 0x0, rdi: 0x0, rbp: 0xc5000002a0000006, rsp: 0x7fefffef08, r8: 0x0, r9: 0x0, r10: 0x0, r11: 0x0, r12: 0xc5000002a000000c, r13: 0x5eeddbd238963a2b, r14: 0x5eeddb5fb09edf5d, r15: 0x5eede8bb83cbb83c, rip: 0x4001a7}
  frames:
  - {in: emit+0x0, pc: 0x4001a7, sp: 0x7fefffef08}
  - {in: parse+0x2f, pc: 0x40019b, sp: 0x7fefffef10, agreed_by: [cfi, libdw, libunwind], registers: {rbx: 0xc5000002a0000003, rbp: 0xc5000002a0000006, r12: 0xc5000002a000000c, r13: 0x5eeddbd238963a2b, r14: 0x5eeddb5fb09edf5d, r15: 0x5eede8bb83cbb83c}}
  - {in: main+0x13, pc: 0x40016a, sp: 0x7fefffff30, agreed_by: [cfi, libdw, libunwind], registers: {rbx: 0x5eedab490b0e8805, rbp: 0x7fefffff30, r12: 0x5eed8f29af76f18a, r13: 0x5eeddbd238963a2b, r14: 0x5eeddb5fb09edf5d, r15: 0x5eede8bb83cbb83c}}
  - {in: _start+0xb, pc: 0x40014b, sp: 0x7fefffff40, agreed_by: [cfi, libdw, libunwind], registers: {rbx: 0x5eedab490b0e8805, rbp: 0x0, r12: 0x5eed8f29af76f18a, r13: 0x5eeddbd238963a2b, r14: 0x5eeddb5fb09edf5d, r15: 0x5eede8bb83cbb83c}}
  end: root
  modules:
  - {name: program, file: modules/program-2bbf571f61ab, build_id: 4d6ae9617488b43cb38099db306cc99d}
  mappings:
  - {start: 0x400000, end: 0x401000, access: r-x}
  - {start: 0x7feffbf000, end: 0x7feffc0000, access: '---'}
  - {start: 0x7feffc0000, end: 0x7ff0000000, access: rw-}
  memory:
  - {at: 0x7fefffef08, bytes: 9b01400000000000}
  - {at: 0x7fefffff10, bytes: 8af176af298fed5e 30ffffef7f000000 05880e0b49abed5e 6a01400000000000}
  - {at: 0x7fefffff30, bytes: 0000000000000000 4b01400000000000}
