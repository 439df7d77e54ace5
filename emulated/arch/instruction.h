/* What the recorder and the engine must know about one instruction. */
#pragma once

#include "emulated/arch/arch.h"

enum {
    INSTRUCTION_SIZE_LIMIT = 15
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
    /** For engine_port.skips: if not 0, what it needs in order to run, in the port's own terms. */
    uint8_t condition;
    /** Bytes that a return pops besides its address. */
    uint16_t pops;
    /** It gives sp a value that need not come from the old one. */
    bool loads_sp;
    /** Unicorn announces it more than once, as for each repetition. */
    bool repeats;
    bool may_write_vectors;
    bool is_syscall;
    /** A system call with no number, which saves or loads all registers: see `arch_linux`. */
    bool is_context_trap;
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
    /** Non-zero if engine_port.assist must see it; the meaning is the architecture's own. */
    uint32_t assist;
    /** engine_port.complete must see it too. */
    bool needs_completing;
    /** If it faults, Unicorn may leave engine_port.flags_register with a wrong value. */
    bool may_spoil_flags;
    /** Why it cannot be emulated, or NULL. */
    const char *refusal;
};

struct text;

struct arch_decoder {
    int capstone_arch;
    int capstone_mode;
    /**
     * In Capstone's place, for an architecture that it lacks: adds the text of an instruction of at
     * most four bytes, or nothing if it is unknown. May be NULL.
     */
    void (*format)(struct text *text, uint32_t word, size_t size, uint64_t pc);
    /** Fills a zeroed `instruction` from at least one byte. Called once per address. Required. */
    void (*decode)(const uint8_t *code, size_t size, struct instruction *instruction);
    /** Capstone 4's name for a whole instruction that 5 names otherwise, or NULL. May be NULL. */
    const char *(*older_mnemonic)(const uint8_t *code);
};
