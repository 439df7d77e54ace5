about: Every width of an allocation and of a save, for values that a shorter code could hold.
arch: x86_64
functions:
  main:   {frame: win64, saves: [rbx, rsi, rdi, xmm6, xmm15], calls: [large, far, odd, even]}
  large:  &frame {frame: win64, saves: [rsi, rdi, xmm6, xmm15], save_by: move, calls: leaf,
                  win64_dialect: large_codes}
  far:    {<<: *frame, win64_dialect: far_codes}
  odd:    {frame: win64, saves: 2, calls: leaf, win64_dialect: [filled_padding, chained_body]}
  even:   {frame: win64, saves: 3, calls: leaf, win64_dialect: [filled_padding, chained_body]}
  leaf:   {frame: leaf}
expect: full
