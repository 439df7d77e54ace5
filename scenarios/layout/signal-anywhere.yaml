about: A handler that recurses interrupts a recursion, a switch of stacks and a call into a library.
modules: {lib: {}}
stacks: {other: {place: above}}
functions:
  main:    {frame: sp, recurse: 1, stack: other, calls: enter}
  enter:   {module: lib, frame: leaf}
  handler: {module: lib, recurse: 2, calls: probe}
  probe:   {frame: leaf}
signal: {at: every, handler: handler}
stop: probe+0
known:
  - in: main
    unwinder: gdb
    arch: [x86_64, aarch64, riscv64, arm]
    diagnosis: stopped early
    why: It takes a caller whose frame lies below its callee's for a corrupt stack.
  - in: handler
    unwinder: gdb
    arch: sparcv9
    diagnosis: stopped early
    why: It finds the signal's context through %o1, which the handler has changed.
