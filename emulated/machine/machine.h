/* One guest CPU and its memory, run by Unicorn. All that changes goes through the journal. */
#pragma once

#include "emulated/arch/cpu.h"
#include "emulated/image/image.h"
#include "emulated/machine/memory.h"
#include "emulated/machine/pages.h"
#include "support/map.h"

struct register_value {
    uint64_t low;
    uint64_t high;
};

struct registers {
    /** Indexed by DWARF number. */
    struct register_value value[REGISTER_LIMIT];
    uint64_t thread_pointer;
};

/** What is known about one code address. */
struct site {
    uint64_t pc;
    /** NULL outside any. Modules that take turns at an address have a site each. */
    const struct module *module;
    /** NULL if no symbol covers it. */
    const struct symbol *function;
    struct instruction instruction;
    /** The machine's code_epoch when it was decoded. */
    uint64_t epoch;
    uint64_t visits;
    /* The recorder's notes. */
    bool was_called;
    bool was_returned_to;
    /** If a call has had this as its resume address: that call's address, and when first. */
    uint64_t call_pc;
    uint64_t first_call_step;
};

enum fault_kind {
    FAULT_NONE,
    FAULT_READ,
    FAULT_WRITE,
    FAULT_FETCH,
    /** An illegal instruction, a division by zero, a breakpoint. */
    FAULT_TRAP,
};

/** The trap of an instruction that the CPU does not have, where Unicorn gives no number. */
#define TRAP_UNDEFINED UINT32_MAX

struct fault {
    enum fault_kind kind;
    /** What it tried to reach. For a trap that concerns no operand, its own address. */
    uint64_t address;
    /** Unicorn's number for a FAULT_TRAP. */
    uint32_t trap;
};

/** Why machine_run() came back. */
enum pause {
    PAUSE_NONE,
    /** The observer asked. The current instruction has not run. */
    PAUSE_ASKED,
    /** The current instruction is a system call, for the caller to perform. */
    PAUSE_SYSCALL,
    /** The current instruction failed: see `fault`. */
    PAUSE_FAULT,
    /** The current instruction cannot be emulated. */
    PAUSE_REFUSED,
    PAUSE_INSTRUCTION_LIMIT,
    /** Private to machine_run(). */
    PAUSE_JUMP,
};

/** Registers that Unicorn is asked for in one call. */
struct register_batch {
    int count;
    int ids[REGISTER_LIMIT];
    uint32_t numbers[REGISTER_LIMIT];
    void *targets[REGISTER_LIMIT];
    struct register_value values[REGISTER_LIMIT];
};

/** How a run is shown to unwinders. */
struct view_options {
    /** Snapshots show only the register windows that were spilled, not all as a debugger would. */
    bool windows_are_live;
    /** In a signal handler, snapshots begin at the interrupted frame, as a profiler's walks do. */
    bool walks_from_context;
};

struct machine {
    const struct arch *arch;
    const struct image *image;
    struct view_options view;
    struct uc_struct *engine;
    struct journal journal;
    const struct memory_map *map;
    /** As they stand before the current instruction. */
    struct registers registers;
    void *cpu_state;

    /** The current instruction, and how many have begun. */
    struct site *site;
    uint64_t instruction_count;
    uint64_t instruction_limit;
    struct fault fault;
    /** After FAULT_FETCH, the last instruction that ran. */
    uint64_t previous_pc;

    /**
     * Called before each instruction, and at an address with no code. Returns false to pause.
     * With no observer the machine runs faster, and `registers` are valid only at a pause.
     */
    bool (*observe)(void *observer);
    void *observer;
    /** The observer calls machine_update_registers() when it needs them, which is faster. */
    bool reads_on_demand;

    /* Private to the machine's own files. */
    struct engine *lease;
    struct pages pages;
    struct map sites;
    struct arena arena;
    uint64_t code_epoch;
    /** How often a mapping with code has been taken away. */
    uint32_t code_unmappings;
    /** The instruction_count at the last write to memory. */
    uint64_t written_during;
    enum pause pause;
    /** A jump that takes effect after `jump_delay` - 1 more instructions; 0 if there is none. */
    unsigned jump_delay;
    uint64_t jump_target;
    /** If not 0, `jump_target` is a delay slot, and this pc follows it. */
    uint64_t resume_npc;
    bool has_transient_modules;
    /** Not 0 while a stub runs. */
    uint64_t stub_end;
    bool vectors_are_stale;
    /** The current instruction has begun, and arch_cpu.complete has yet to see it. */
    bool must_complete;
    /** As they were before the last instruction that `may_spoil_flags`. */
    uint64_t flags;
    /** The scalars that there are, and those that `registers` still has right, by DWARF number. */
    uint64_t scalars;
    uint64_t fresh_scalars;
    struct register_batch vectors;
};

/** `machine` must not move afterwards. Deinit it either way. */
bool machine_init(struct machine *machine, const struct image *image, struct error *error);
void machine_deinit(struct machine *machine);
/** Lets go of the emulator. The state and the journal stay, but it cannot run again. */
void machine_retire(struct machine *machine);

/** Runs from the target of the last machine_jump() until something needs the caller. */
enum pause machine_run(struct machine *machine);

enum {
    AFTER_DELAY_SLOT = 2
};

/** Goes on at `target`: now if `delay` is 0, or else after the next instruction. */
void machine_jump(struct machine *machine, uint64_t target, unsigned delay);

/** While paused: goes on at `pc`, and then at `npc` unless that is 0. */
void machine_resume(struct machine *machine, uint64_t pc, uint64_t npc);

/** After PAUSE_ASKED: the current instruction will begin again later. */
void machine_put_back(struct machine *machine);

/** From an assist: the current instruction fails. */
void machine_fail(struct machine *machine, enum fault_kind kind, uint64_t address);
void machine_trap(struct machine *machine, uint32_t trap);

/** From an assist that is about to write over code, which Unicorn will not notice. */
void machine_forget_code(struct machine *machine, uint64_t start, uint64_t end);

/** Runs straight-line code that is no part of the guest, while the machine is paused. */
bool machine_run_stub(struct machine *machine, const uint32_t *words, size_t count);

/** NULL if the address is new. */
struct site *machine_find_site(const struct machine *machine, uint64_t pc);
/** Creates the site if it is new. */
struct site *machine_site(struct machine *machine, uint64_t pc);

static inline uint64_t machine_register(const struct machine *machine, uint32_t number)
{
    return machine->registers.value[number].low;
}

/** Writes to the engine. `registers` follow at the next instruction. */
void machine_set_register(struct machine *machine, uint32_t number, uint64_t value);

/** From the observer: reads the registers that may have changed since they were last read. */
void machine_update_registers(struct machine *machine);

/** Brings `registers` up to date with the engine. */
void machine_read_registers(struct machine *machine);

/* Up to 16 bytes of a register by Unicorn's id, in the host's byte order. */
void machine_copy_out(struct machine *machine, int id, void *bytes, size_t size);
void machine_copy_in(struct machine *machine, int id, const void *bytes, size_t size);

/* The same for one of up to 64 bits, such as the flags. */

static inline uint64_t machine_special(struct machine *machine, int id)
{
    uint64_t value = 0;
    machine_copy_out(machine, id, &value, sizeof value);
    return value;
}

static inline void machine_set_special(struct machine *machine, int id, uint64_t value)
{
    machine_copy_in(machine, id, &value, sizeof value);
}
