about: Allocations and saves on either side of where an operand changes sign or needs another code.
arch: x86_64
functions:
  main:
    frame: win64
    saves: [rbx, rsi, xmm6]
    calls: [alloc_8, alloc_120, alloc_128, alloc_136, alloc_40000, alloc_7fff8, alloc_80000,
            save_7fff8, save_80000, vector_ffff0, vector_100000]
  alloc_8:       {frame: win64, size: 8}
  alloc_120:     {frame: win64, size: 120}
  alloc_128:     {frame: win64, size: 128, saves: 1}
  alloc_136:     {frame: win64, size: 136}
  alloc_40000:   {frame: win64, size: 0x40000, saves: 1}
  alloc_7fff8:   {frame: win64, size: 0x7fff8}
  alloc_80000:   {frame: win64, size: 0x80000, saves: 1}
  save_7fff8:    {frame: win64, size: 0x7fff8, saves: [rbx, rsi], save_by: move}
  save_80000:    {frame: win64, size: 0x80000, saves: [rbx], save_by: move}
  vector_ffff0:  {frame: win64, size: 0xffff0, saves: [xmm6]}
  vector_100000: {frame: win64, size: 0x100000, saves: [xmm6]}
stop: [alloc_8, alloc_120, alloc_128, alloc_136, alloc_40000, alloc_7fff8, alloc_80000,
       save_7fff8, save_80000, vector_ffff0, vector_100000]
expect: full
