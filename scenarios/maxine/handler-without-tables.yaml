about: A signal handler has no tables, so what the thread last recorded may not be the newest frame.
arch: [x86_64, aarch64, sparcv9]
signal: {at: [inner, copy], handler: sample}
stop: sample+0x0
expect: honest
functions:
  main:   {frame: maxine.baseline, calls: copy}
  copy:   {frame: sp, calls: inner}
  inner:  {frame: maxine.baseline, calls: clock}
  clock:  {frame: leaf}
  sample: {frame: leaf, unwind_info: none}
