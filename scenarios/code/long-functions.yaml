about: Functions so long that an advance needs one, two or four bytes for what it really says.
modules: {program: {base: 0x10000}}  # the longest has more bytes than its address
functions:
  main:   {calls: [short, medium, long, longer]}
  short:  &frame {frame: sp, saves: 1, unused_code: 200, arguments: 1, calls: leaf}
  medium: {<<: *frame, unused_code: 40000}
  long:   {<<: *frame, unused_code: 70000}
  longer: {<<: *frame, unused_code: 300000}
  leaf:   {frame: leaf}
