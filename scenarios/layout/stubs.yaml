about: Hand-written code reaches another module through a stub.
modules: {lib: {}}
functions:
  main: {calls: forward}
  forward:
    module: lib
    asm: {x86_64: jmp callback, aarch64: b callback, sparcv9: "ba,a callback", riscv64: tail callback,
          arm: b callback}
  callback: {}
