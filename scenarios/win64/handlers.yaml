about: Handlers and their data follow the codes, and functions that are alike share one UNWIND_INFO.
arch: x86_64
functions:
  main:    {frame: win64, saves: 3, calls: [except, finally, both, first, second, other]}
  except:  &frame {frame: win64, saves: 2, calls: leaf, win64_dialect: exception_handler}
  finally: {<<: *frame, saves: 3, win64_dialect: termination_handler}
  both:    {<<: *frame, win64_dialect: [exception_handler, termination_handler, chained_body]}
  first:   {<<: *frame, win64_dialect: shared_info}
  other:   {<<: *frame, saves: 1, win64_dialect: shared_info}
  second:  {<<: *frame, calls: [leaf, leaf], win64_dialect: shared_info}
  leaf:    {frame: leaf}
expect: full
