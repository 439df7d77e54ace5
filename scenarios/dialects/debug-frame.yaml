about: Some functions have their rules in .debug_frame, one of them in a library.
modules:
  lib: {}
functions:
  main:
    calls: [version_1, version_3, version_4, length_64, moved]
  version_1: &frame {frame: sp, size: 200, saves: 2, calls: leaf, dialect: debug_frame}
  version_3: {<<: *frame, dialect: [debug_frame, version_3]}
  version_4: {<<: *frame, dialect: version_4}
  length_64: {<<: *frame, dialect: length_64}
  moved:     {<<: *frame, module: lib, dialect: [debug_frame, set_loc]}
  leaf:      {frame: leaf}
