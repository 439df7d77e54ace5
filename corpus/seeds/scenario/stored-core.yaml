arch: x86_64
core:
  version: 1
  file: ../core
  thread: 1
  registers: {pc: 0x401136, rbx: 0x3, rbp: 0x7ffe10, rsp: 0x7ffe00}
  frames:
  - {in: compare+0x6, pc: 0x401136, sp: 0x7ffe00}
  - {in: main+0x1f, pc: 0x40117f, sp: 0x7ffe08, agreed_by: [cfi, libdw], registers: {rbx: 0x3}}
  end: unknown
  modules:
  - {name: app, file: modules/app-5be0c1d27a90, build_id: 6f1c0e7d}
  mappings:
  - {start: 0x401000, end: 0x402000, access: r-x}
  - {start: 0x7fe000, end: 0x800000, access: rw-}
  memory:
  - {at: 0x7ffe00, bytes: 7f11400000000000}
