about: A module takes another's address, with other rows.
arch: [x86_64, aarch64]
modules:
  program: {unwind_info: sframe}
  old:     {loaded: false, unwind_info: sframe}
  kept:    {loaded: false, unwind_info: sframe}
  new:     {loaded: false, at: old, unwind_info: sframe}
functions:
  main:  {calls: [{load: old}, {load: kept}, small, {unload: old}, other, {load: new}, large]}
  small: {module: old, frame: sp, size: 16}
  other: {module: kept, size: 48}
  large: {module: new, frame: sp, size: 96}
