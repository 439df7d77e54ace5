about: ELF and PE frames alternate. Only the PE ones owe their callers rsi, rdi and xmm6 to xmm15.
arch: x86_64
modules: {plugin.dll: }
functions:
  main:     {saves: 2, calls: outer}
  outer:    {frame: win64, module: plugin.dll, saves: [rbx, rsi, xmm6], calls: callback}
  callback: {frame: sp, size: 32, saves: 3, calls: inner}
  inner:    {frame: win64, module: plugin.dll, saves: [rdi, xmm7], frame_register: r13}
expect: full
