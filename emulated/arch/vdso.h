/* What Linux's vDSO has on one architecture. Here each of its functions makes the system call. */
#pragma once

#include "support/bytes.h"

struct vdso_function {
    const char *name;
    /** A weak symbol for the same code, or NULL. */
    const char *alias;
    uint32_t syscall_number;
    bool has_fde;
};

/** DWARF call frame instructions. */
struct vdso_rules {
    const uint8_t *bytes;
    size_t size;
};

struct arch_vdso {
    /** Of all its symbols. */
    const char *version;
    /** Ends with a NULL name. */
    const struct vdso_function *functions;
    /** It has the signal trampoline too, as `struct arch_signals` describes it. */
    bool has_sigreturn;
    /** Adds a function that makes a system call with its own arguments, and returns -errno. */
    void (*emit)(struct bytes *code, uint32_t syscall_number);

    /* For the tables, if it has any. Their code and data alignments are 1 and -8. */
    uint8_t return_column;
    struct vdso_rules entry_rules;
    /** For the code of `emit`. */
    struct vdso_rules body_rules;
};
