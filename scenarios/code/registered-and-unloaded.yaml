about: A library comes and goes, and generated code that was registered before it is still there.
modules:
  generated: {anonymous: true, registered: true, format: elf}
  lib: {loaded: false}
functions:
  main:     {calls: [{load: lib}, passing, {unload: lib}, compiled]}
  passing:  {module: lib, frame: leaf}
  compiled: {module: generated, frame: sp, size: 40}
