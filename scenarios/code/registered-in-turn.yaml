about: Between two walks, generated code is added, or withdrawn and replaced at its address.
modules:
  first:  &generated {anonymous: true, registered: true, format: elf, loaded: false}
  second: {<<: *generated}
  third:  {<<: *generated, at: first}
  fourth: {<<: *generated, at: second}
functions:
  main:
    calls: [{load: first}, one, {load: second}, two, {unload: first}, {load: third}, three,
            {unload: second}, {load: fourth}, four]
  one:   {module: first, frame: sp, size: 16, calls: leaf}
  two:   {module: second, frame: sp, size: 32, calls: leaf}
  three: {module: third, frame: sp, size: 64, calls: leaf}
  four:  {module: fourth, frame: sp, size: 96, calls: leaf}
  leaf:  {frame: leaf}
stop: leaf
