about: Functions over 64 KiB, and a search among thousands of entries.
arch: x86_64
functions:
  main:   {frame: win64, saves: 3, calls: [long, listed, many]}
  long:   &long {frame: win64, saves: 3, unused_code: 65536, calls: leaf}
  listed: {<<: *long, unwind_version: 2}
  many:   {frame: win64, neighbours: 5000}
  leaf:   {frame: leaf}
expect: full
