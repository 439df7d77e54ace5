about: Java calls a DLL, which calls Java. The DLL has Windows tables.
arch: x86_64
functions:
  main: {frame: maxine.baseline, locals: [count], calls: visit}
  visit: {frame: win64, saves: [rbp, rsi], calls: step}
  step: {frame: maxine.baseline, locals: [i]}
