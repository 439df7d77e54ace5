about: A DLL's frames have function tables, and the compiled Java code that called them has none.
origin: https://github.com/openjdk/jdk/pull/14358
arch: x86_64
functions:
  main:  {frame: win64, calls: run}
  run:   {frame: hotspot.compiled, method: demo.App.run, calls: read}
  read:  {frame: hotspot.native, method: demo.App.read, calls: jni_read}
  jni_read: {frame: win64, saves: 3, calls: crash}
  crash: {frame: win64, size: 40}
stop: crash.body
known:
  - in: read
    unwinder: broken:hotspot-stops-at-jit
    verdict: cut_short
    why: DbgHelp has no entry for generated code, so the list ends on a bare address.
