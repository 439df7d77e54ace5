about: A dispatcher between PE and ELF code changes stacks and parks its caller, with no CFI to say so.
origin: https://gitlab.winehq.org/wine/wine/-/merge_requests/1065
arch: x86_64
modules: {ntdll.so: }
stacks: {kernel: {place: above}}
functions:
  main: {frame: win64, saves: 3, calls: system_call}
  system_call: {frame: win64, calls: dispatcher}
  dispatcher:
    module: ntdll.so
    unwind_info: none
    asm: |
      movabs $kernel.top - 32, %rcx
      pop 0(%rcx)
      mov %rsp, 8(%rcx)
      mov %rbp, 16(%rcx)
      mov %rcx, %rbp
      mov %rcx, %rsp
      call service
      mov 16(%rsp), %rbp
      mov (%rsp), %rcx
      mov 8(%rsp), %rsp
      jmp *%rcx
  service: {saves: 2, module: ntdll.so}
known:
  - {in: dispatcher, blame: missing, diagnosis: stopped early,
     why: "Every walk from the ELF side ends here, and no PE frame is seen."}
  - {in: dispatcher, blame: missing, verdict: gave_up, why: A guess must be marked as one.}
