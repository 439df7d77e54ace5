about: The ways to lay out a section, in modules of each version.
arch: [x86_64, aarch64]
modules:
  program: {unwind_info: [sframe_v3, section_relative, unsorted_fdes, empty_root]}
  one:     {unwind_info: [sframe_v1, auxiliary_header, unsorted_fdes]}
  two:     {unwind_info: [sframe_v2, section_relative, auxiliary_header]}
  three:   {unwind_info: [sframe_v3, fde_offset]}
functions:
  main:   {frame: sp, size: 16, neighbours: 5, calls: first}
  first:  {module: one, frame: sp, size: 32, neighbours: 2, calls: second}
  second: {module: two, frame: sp, size: 48, saves: 2, cold: true, calls: third}
  third:  {module: three, size: 64}
