about: The addresses in an FDE have no fixed size.
functions:
  main:    {calls: [uleb128, sleb128]}
  uleb128: {frame: sp, size: 200, saves: 2, dialect: uleb128}
  sleb128: {frame: sp, size: 200, saves: 2, dialect: sleb128}
stop: [uleb128+0, uleb128.body, sleb128+0, sleb128.body]
known:
  - in: [uleb128, sleb128]
    unwinder: libgcc
    arch: [x86_64, aarch64, sparcv9, riscv64]
    verdict: crash
    why: size_of_encoded_value() aborts on an FDE with LEB128 addresses.
  - in: sleb128
    unwinder: [libunwind, libunwind:cached]
    blame: unwinder
    why: A pointer in DW_EH_PE_sleb128 is read as unsigned.
