about: A saved frame register points at its own frame, so one step leads to itself.
arch: x86_64
functions:
  main:   {frame: win64, calls: nested}
  nested: {frame: win64, frame_register: rbp, recurse: 2}
stop: nested.body
damage: {set: nested.frame_pointer, to: nested.fp}
known:
  in: nested
  unwinder: [broken:win64-no-progress-check, dbghelp]
  diagnosis: loop
  why: It never checks that a step makes progress.
