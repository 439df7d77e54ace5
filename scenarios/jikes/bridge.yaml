about: Java calls C, which calls back. The bridge's link skips the C frames, which keep no chain.
arch: x86_64
functions:
  main: {frame: jikes.baseline, locals: [size], calls: sort}
  sort: {frame: jikes.jni, method: "Native.sort([I)V", with: {arguments: 1}, calls: qsort}
  qsort: {frame: sp, size: 72, saves: 6, calls: [merge, merge]}
  merge: {frame: realign, saves: 2, calls: callback}
  callback:
    frame: jikes.bridge
    method: JNIFunctions.CallIntMethod
    locals: [env, {name: receiver, type: reference}]
    calls: compare
  compare: {frame: jikes.baseline, calls: clock}
  clock: {frame: leaf}
