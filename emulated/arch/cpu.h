/* How to decode and run one architecture's code. */
#pragma once

#include "emulated/arch/arch.h"
#include "support/error.h"

struct machine;
struct module;
struct overlay;

enum {
    INSTRUCTION_SIZE_LIMIT = 15,
    SYSCALL_ARGUMENT_COUNT = 6,
    WINDOW_SIZE = 16,
};

/** What an opcode suggests. What it really did is decided from its target and the sp. */
enum transfer {
    TRANSFER_NONE,
    /** Conditional, to a fixed target. */
    TRANSFER_BRANCH,
    TRANSFER_JUMP,
    TRANSFER_INDIRECT_JUMP,
    TRANSFER_CALL,
    TRANSFER_RETURN,
};

struct instruction {
    /** 0 if there is no code at its address. */
    uint8_t size;
    enum transfer transfer;
    /** The next word runs before the transfer, unless it is annulled. */
    bool has_delay_slot;
    /** Bytes that a return pops besides its address. */
    uint16_t pops;
    /** It gives sp a value that need not come from the old one. */
    bool loads_sp;
    /** Unicorn announces it more than once, as for each repetition. */
    bool repeats;
    bool may_write_vectors;
    bool is_syscall;
    /** It puts all callee-saved registers away, as SPARC's `save` does. */
    bool opens_window;
    bool closes_window;
    /** The callee-saved registers that it may read: bit i is arch->callee_saved[i]. */
    uint32_t may_read;
    /**
     * The scalar registers that it surely leaves alone, as a mask of DWARF numbers. They are not
     * read again after it, which is most of the cost of recording. 0 is always safe.
     */
    uint64_t leaves_alone;
    /** Non-zero if arch_cpu.assist must see it; the meaning is the architecture's own. */
    uint32_t assist;
    /** arch_cpu.complete must see it too. */
    bool needs_completing;
    /** If it faults, Unicorn may leave arch_cpu.flags_register with a wrong value. */
    bool may_spoil_flags;
    /** Why it cannot be emulated, or NULL. */
    const char *refusal;
};

/** Whose numbers and structures the system calls have: a column of the table in syscalls.c. */
enum syscall_abi {
    SYSCALL_ABI_X86_64,
    /** What Linux gives to every newer architecture. */
    SYSCALL_ABI_GENERIC,
    SYSCALL_ABI_SPARC64,
    SYSCALL_ABI_COUNT,
};

struct arch_cpu {
    int unicorn_arch;
    int unicorn_mode;
    /** 0 for the default. */
    int unicorn_model;
    int capstone_arch;
    int capstone_mode;
    /** The size of every instruction, or 0 if it varies. */
    uint8_t instruction_size;
    bool has_delay_slots;
    /** Unicorn's id. Only needed if an instruction `may_spoil_flags`. */
    int flags_register;
    /** Bytes of zeroed state that machine->cpu_state points to. Change it through the journal. */
    size_t state_size;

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
    /** The bits of a code address that can hold a signature. */
    uint64_t signing_mask;

    /** Fills a zeroed `instruction` from at least one byte. Called once per address. Required. */
    void (*decode)(const uint8_t *code, size_t size, struct instruction *instruction);
    /** Capstone 4's name for a whole instruction that 5 names otherwise, or NULL. May be NULL. */
    const char *(*older_mnemonic)(const uint8_t *code);
    /** Sets up a new engine, before any memory is mapped. May be NULL. */
    bool (*prepare)(struct machine *machine, struct error *error);
    /**
     * Replaces the instructions that `assist` performs in Unicorn's place. The guest and the
     * unwinders still read the originals. May be NULL.
     */
    void (*rewrite)(uint8_t *code, size_t size);
    /** Does what Unicorn cannot, just before it runs an instruction that asks for it. Required. */
    void (*assist)(struct machine *machine, const struct instruction *instruction);
    /** Corrects what Unicorn has just done. The machine's `registers` are still those before. */
    void (*complete)(struct machine *machine, const struct instruction *instruction);
    /** Completes a FAULT_TRAP, or replaces one that stands for another fault. May be NULL. */
    void (*explain_trap)(struct machine *machine);
    /** Leaves the registers as the kernel would. `result` is a value or -errno. Required. */
    void (*finish_syscall)(struct machine *machine, uint64_t result);
    /** Points the thread register at `address`. NULL if that is an ordinary register. */
    void (*set_thread_pointer)(struct machine *machine, uint64_t address);

    /* Only for register windows, which must be the registers from callee_saved[0] up. Else NULL. */

    /** Lays every window over its save area. Returns false if read_window() may yet give one. */
    bool (*flush_windows)(const struct machine *machine, struct overlay *overlay);
    /** Gives the window whose sp register is `sp`, if snapshots lack it in its save area. */
    bool (*read_window)(const struct machine *machine, uint64_t sp, uint64_t window[WINDOW_SIZE]);
};
