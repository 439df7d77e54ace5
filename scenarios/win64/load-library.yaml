about: Two libraries take turns at one address, with different frames there.
arch: x86_64
modules:
  first.dll:  {loaded: false}
  second.dll: {loaded: false, at: first.dll}
functions:
  main: {frame: win64, calls: [{load: first.dll}, one, {unload: first.dll},
                               {load: second.dll}, two, {unload: second.dll}]}
  one:  {frame: win64, module: first.dll, size: 24, calls: back}
  two:  {frame: win64, module: second.dll, size: 300, saves: 3, calls: back}
  back: {frame: win64, saves: 1}
expect: full
