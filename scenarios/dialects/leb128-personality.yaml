about: The address of the personality has no fixed size, and the encoding of the others follows it.
functions:
  main:    {calls: uleb128}
  uleb128: {frame: sp, saves: 1, dialect: [personality, lsda, uleb128]}
stop: [uleb128+0, uleb128.body]
known:
  - in: uleb128
    unwinder: [libdw, libdw:inlined]
    blame: unwinder
    why: >-
      It misreads a personality in LEB128. encoded_value_size() ends the number at the first
      byte that says there is more.
  - in: uleb128
    unwinder: libgcc
    arch: [x86_64, aarch64, sparcv9, riscv64]
    verdict: crash
    why: size_of_encoded_value() aborts on an FDE with LEB128 addresses.
