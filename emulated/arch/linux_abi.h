/* How a program starts, and makes system calls, under Linux on one architecture. */
#pragma once

#include "emulated/arch/arch.h"

struct engine;

enum {
    SYSCALL_ARGUMENT_COUNT = 6
};

/** Whose numbers and structures the system calls have: a column of the table in syscalls.c. */
enum syscall_abi {
    SYSCALL_ABI_X86_64,
    /** What Linux gives to every newer architecture. */
    SYSCALL_ABI_GENERIC,
    SYSCALL_ABI_SPARC64,
    SYSCALL_ABI_ARM,
    SYSCALL_ABI_COUNT,
};

/** What an instruction that `is_context_trap` works on, besides registers and memory. */
struct context_trap {
    /** The thread's signal mask, which it may change. */
    uint64_t blocked;
    uint64_t pending;
    /** The trap's own pc, which it replaces by where the thread goes on. */
    uint64_t pc;
    uint64_t npc;
};

/** The constants of the calls on files that differ between architectures. */
struct file_numbers {
    /* Flags of open(). */
    uint32_t create, exclusive, truncate, append, nonblocking, directory, no_follow, close_on_exec,
        path, temporary;
    /* Commands of fcntl(), and F_UNLCK. */
    uint32_t get_lock, set_lock, wait_for_lock, unlocked;
    /* Requests of ioctl(). */
    uint32_t fionread, fionbio, fioclex, fionclex;
};

extern const struct file_numbers usual_file_numbers, arm_file_numbers, sparc_file_numbers;

struct arch_linux {
    /** As `uname -m` has it. */
    const char *linux_name;
    /** AT_PLATFORM, or NULL. */
    const char *platform;
    /** Debian's, under which /usr has its cross libraries. */
    const char *triple;
    /** AT_HWCAP */
    uint64_t hardware_capabilities;
    enum syscall_abi syscall_abi;
    const struct file_numbers *file_numbers;
    uint32_t syscall_number_register;
    uint32_t syscall_arguments[SYSCALL_ARGUMENT_COUNT];
    /** The callee-saved registers that start as zero, as in Linux, since some program needs that.
     */
    uint32_t unseeded;
    /** Bytes between the stack pointer and argc at the entry point. */
    uint64_t entry_frame_size;
    /**
     * If the new mask lets a pending signal in, the trap changes nothing else, and runs again after
     * the handler. Returns false if the context or the stack is of no use. May be NULL.
     */
    bool (*perform_context_trap)(struct engine *engine, struct context_trap *trap);
};
