about: Version 3's flexible FDEs count from any register, and load the CFA.
arch: [x86_64, aarch64]
modules:
  program: {unwind_info: [sframe_v3, flexible_fde]}
functions:
  main:    {size: 16, calls: [aligned, stated]}
  aligned: {frame: realign, size: 128, saves: 2, calls: probing}
  probing: {frame: sp, size: 40000, saves: fp, calls: leaf}
  stated:  {size: 200, calls: plain, unwind_info: explicit_rules}
  plain:   {frame: sp, size: 16, calls: leaf, unwind_info: explicit_rules}
  leaf:    {frame: leaf, saves: fp}
