/* How a program starts, and makes system calls, under Linux on one architecture. */
#pragma once

#include "emulated/arch/arch.h"

enum {
    SYSCALL_ARGUMENT_COUNT = 6
};

/** Whose numbers and structures the system calls have: a column of the table in syscalls.c. */
enum syscall_abi {
    SYSCALL_ABI_X86_64,
    /** What Linux gives to every newer architecture. */
    SYSCALL_ABI_GENERIC,
    SYSCALL_ABI_SPARC64,
    SYSCALL_ABI_COUNT,
};

struct arch_linux {
    /** As `uname -m` has it. */
    const char *linux_name;
    /** That name is AT_PLATFORM too. */
    bool names_platform;
    /** AT_HWCAP */
    uint64_t hardware_capabilities;
    enum syscall_abi syscall_abi;
    uint32_t syscall_number_register;
    uint32_t syscall_arguments[SYSCALL_ARGUMENT_COUNT];
    /** Bytes between the stack pointer and argc at the entry point. */
    uint64_t entry_frame_size;
};
