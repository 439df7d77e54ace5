about: A search of the table must end for a pc that lies before its first entry, or after its last.
modules:
  lib: {}
functions:
  main:   {calls: [first, middle, last]}
  first:  {module: lib, frame: leaf, unwind_info: none}
  middle: {module: lib, frame: leaf}
  last:   {module: lib, frame: leaf, unwind_info: none}
stop: [first+0, last+0]
expect: safe
