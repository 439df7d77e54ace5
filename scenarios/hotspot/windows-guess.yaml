about: >-
  Java calls a DLL function that has a frame and no entry. The rule for a leaf then finds a code
  address, and the frames beyond are only a guess.
arch: x86_64
stop: top
expect: honest
modules:
  dll: {format: pe}
functions:
  run: {frame: hotspot.compiled, calls: blind}
  blind:
    module: dll
    unwind_info: none
    asm: |
      push (%rsp)
      call top
      pop %rax
      ret
  top: {module: dll, asm: ret}
