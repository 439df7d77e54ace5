about: Version 3, with every width of an FRE's start and of its data words.
arch: [x86_64, aarch64]
modules:
  program: {unwind_info: sframe_v3}
functions:
  main:   {size: 24, saves: 2, calls: [narrow, wide, long, longer]}
  narrow: {frame: sp, size: 200, saves: 2, calls: leaf, unwind_info: [fre_addr2, fre_data4]}
  wide:   {frame: alloca, calls: bare, unwind_info: [fre_addr4, fre_data2]}
  bare:   {frame: sp, size: 3000, saves: fp, tail_call: leaf}
  long:   {frame: sp, size: 16, unused_code: 40000, epilogues: 2}
  longer: {record: top, unused_code: 70000, noreturn_call: leaf}
  leaf:   {frame: leaf}
