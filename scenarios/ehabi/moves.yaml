about: The virtual sp moves by one short opcode, by two, by a ULEB128, and from a frame pointer.
arch: arm
modules:
  program: {unwind_info: ehabi}
functions:
  main:    {saves: 8, calls: [most, twice, least, signed, large, forced]}
  most:    {frame: sp, saves: 1, size: 256}
  twice:   {frame: sp, saves: 1, size: 512}
  least:   {frame: sp, saves: 2, size: 516}
  signed:  {frame: sp, size: 900}   # Its ULEB128 would be negative as an SLEB128.
  large:   {frame: sp, size: 70000}
  forced:  {frame: sp, size: 40, unwind_info: uleb_vsp, calls: thumb}
  thumb:   {frame: alloca, thumb: true, size: 600, calls: aligned}
  aligned: {frame: realign, thumb: true, record: top, saves: 8}
known:
  - in: [main, large, aligned]
    unwinder: gdb
    verdict: wrong
    why: On ARM it guesses frame 0 from the code, even where .ARM.exidx is right.
