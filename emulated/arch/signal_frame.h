/* How Linux enters and leaves a signal handler on one architecture. */
#pragma once

#include "emulated/arch/arch.h"

struct engine;
struct site;

enum {
    /** With all that lies above it: vector registers, a frame record, unspilled windows. */
    SIGNAL_FRAME_LIMIT = 8192,
    /** Of a vector register in a frame. */
    VECTOR_SIZE = 16,
};

/** In a set of signals. */
#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))

/** What faults raise. Only SIGBUS differs by architecture. */
enum {
    GUEST_SIGILL = 4,
    GUEST_SIGTRAP = 5,
    GUEST_SIGBUS = 7,
    GUEST_SIGFPE = 8,
    GUEST_SIGSEGV = 11,
};

/** Values of `si_code`. */
enum {
    CODE_ILLEGAL_OPCODE = 1,
    CODE_ILLEGAL_OPERAND = 2,
    CODE_ILLEGAL_TRAP = 4,
    CODE_PRIVILEGED_OPCODE = 5,
    CODE_BREAKPOINT = 1,
    CODE_MISALIGNED = 1,
    CODE_INTEGER_DIVISION = 1,
    CODE_UNMAPPED = 1,
    CODE_FORBIDDEN = 2,
    /** It comes with no address. */
    CODE_KERNEL = 0x80,
};

/** What Linux makes of one of the CPU's traps. */
struct trap_signal {
    uint32_t trap;
    uint32_t number;
    int32_t code;
    /** The frame's pc is that of the next instruction. */
    bool completes;
};

/** A frame being built or taken down. Offsets count from `base`, the handler's first true sp. */
struct signal_frame {
    uint64_t base;
    uint64_t size;
    /** 0, or `plain_sp_offset`: the frame then lacks so many bytes, and the sp is past them. */
    uint64_t sp_offset;
    uint8_t bytes[SIGNAL_FRAME_LIMIT];
    uint64_t number;
    /** The signal is for the engine's present fault. */
    bool is_fault;
    /** A code pointer, as is `trampoline`. */
    uint64_t handler;
    /** Where the handler will return to. */
    uint64_t trampoline;
    /** Where the interrupted code goes on. */
    uint64_t pc;
    uint64_t npc;
};

/** Registers with consecutive DWARF numbers side by side, each of its own size. */
struct saved_run {
    uint32_t first;
    uint32_t count;
    uint32_t offset;
};

/** The table entry of a trampoline. */
enum signal_fde {
    SIGNAL_FDE_NONE,
    /** It marks a signal frame, has only the rules of any function's entry, and covers no `nop`. */
    SIGNAL_FDE_EMPTY,
    SIGNAL_FDE_COMPLETE,
};

struct signal_numbers {
    uint32_t info_flag;
    uint32_t on_stack_flag;
    uint32_t no_defer_flag;
    uint32_t reset_flag;
    uint32_t restart_flag;
    /** SIG_BLOCK, SIG_UNBLOCK and SIG_SETMASK. */
    uint32_t mask_operations[3];
    /** SIGCHLD, SIGCONT, SIGURG and SIGWINCH. */
    uint64_t ignored_by_default;
    /** SIGSTOP */
    uint32_t stop_signal;
};

/** Those of <asm-generic/signal.h>. */
static const struct signal_numbers generic_signal_numbers = {
    .info_flag = 4,
    .on_stack_flag = 0x08000000,
    .no_defer_flag = 0x40000000,
    .reset_flag = 0x80000000,
    .restart_flag = 0x10000000,
    .mask_operations = {0, 1, 2},
    .ignored_by_default = SIGNAL_BIT(17) | SIGNAL_BIT(18) | SIGNAL_BIT(23) | SIGNAL_BIT(28),
    .stop_signal = 19,
};

struct arch_signals {
    /** Ends with a count of 0. It includes the sp. */
    const struct saved_run *saved;
    /** Callee-saved vector registers, VECTOR_SIZE apart, which `enter` saves. May be NULL. */
    const struct saved_run *vector_runs;
    /** Of the part that every frame has. */
    uint32_t frame_size;
    uint32_t pc_offset;
    uint32_t info_offset;
    uint32_t mask_offset;
    uint32_t alternate_stack_offset;
    /** Where the context repeats the address of a fault, or 0. */
    uint32_t fault_address_offset;
    /** What the handler's third argument points to. */
    uint32_t context_offset;
    /** The true sp inside the trampoline, less the base. */
    uint32_t trampoline_sp_offset;
    /** If the frame of a handler without SA_SIGINFO lacks the first part, its size; else 0. */
    uint32_t plain_sp_offset;
    uint32_t argument_registers[3];

    /**
     * A `nop` and then the trampoline. Unwinders look up the byte before a return address, and
     * the `nop` keeps that byte in the same function.
     */
    const uint8_t *code;
    uint32_t code_size;
    uint32_t nop_size;
    /** Its symbol and its table entry in the vDSO or in glibc, whichever has it. */
    const char *linux_name;
    enum signal_fde linux_fde;
    /** The column in which the trampoline's CFI gives the interrupted pc. */
    uint32_t pc_column;
    /** Its rule gives the value, not the slot. An architecture with a return offset needs that. */
    bool pc_is_by_value;

    /** Ends with TRAP_UNDEFINED, whose row stands for any other too. */
    const struct trap_signal *traps;
    /** If not 0, the bits above so many must copy the highest, or a fault gives no address. */
    unsigned address_bits;

    /** &generic_signal_numbers, unless the architecture has its own. */
    const struct signal_numbers *numbers;
    /* The kernel's `struct sigaction`. */
    /** If 0, the trampoline is rt_sigaction's fourth argument. */
    uint32_t restorer_flag;
    /** Then the struct has no such member, and the trampoline is always the kernel's. */
    bool lacks_restorer;
    /** MINSIGSTKSZ */
    uint32_t least_stack_size;

    /**
     * Chooses `base` and `size` below `top`, fills in what `saved` does not cover, and sets the
     * registers that are peculiar to the architecture. Required.
     */
    void (*enter)(struct engine *engine, uint64_t top, struct signal_frame *frame);
    /** Restores what `enter` saved. `pc` is set; it sets `npc` if there is one. Required. */
    void (*leave)(struct engine *engine, struct signal_frame *frame);
    /** The pc that follows the current instruction, which is in the delay slot of `transfer`. */
    uint64_t (*next_pc)(struct engine *engine, const struct site *transfer);
};

static inline bool is_canonical(const struct arch_signals *signals, uint64_t address)
{
    unsigned bits = signals->address_bits;
    return bits == 0 || (address + (UINT64_C(1) << (bits - 1))) >> bits == 0;
}
