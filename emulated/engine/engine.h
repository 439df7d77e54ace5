/* Runs a thread of a guest on Unicorn, and keeps the guest's state up to date. */
#pragma once

#include "emulated/engine/port.h"
#include "emulated/engine/regions.h"
#include "emulated/guest/guest.h"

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

/** Why engine_run() came back. */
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
    /** It is past `slice_end`. The current instruction has not begun, and is in no delay slot. */
    PAUSE_SLICE,
    /** Private to engine_run(). */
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

struct engine {
    const struct arch *arch;
    struct guest *guest;
    struct thread *thread;
    struct uc_struct *unicorn;
    /** Its private state of the CPU, if the port needs and has found that. */
    void *unicorn_state;

    uint64_t instruction_limit;
    /** From this count of instructions on, it pauses at the target of the next jump. */
    uint64_t slice_end;
    struct fault fault;
    /** After FAULT_FETCH, the last instruction that ran. */
    uint64_t previous_pc;

    /**
     * Called before each instruction, and at an address with no code. Returns false to pause.
     * With no observer the engine runs faster, and `registers` are valid only at a pause.
     */
    bool (*observe)(void *observer);
    void *observer;

    /* Private to the engine's own files. */
    struct instance *instance;
    struct regions regions;
    /** Unicorn's, by DWARF number. */
    int ids[REGISTER_LIMIT];
    /** The instruction_count at the last write to memory, and the index of its mapping. */
    uint64_t written_during;
    size_t written;
    enum pause pause;
    /** Up to this instruction_count, nothing is pending or due between two instructions. */
    uint64_t at_ease_until;
    /** A jump that takes effect after `jump_delay` - 1 more instructions; 0 if there is none. */
    unsigned jump_delay;
    uint64_t jump_target;
    /** If not 0, `jump_target` is a delay slot, and this pc follows it. */
    uint64_t resume_npc;
    uint64_t stub_page;
    /** Not 0 while a stub runs. */
    uint64_t stub_end;
    /** The current instruction has begun, and engine_port.complete has yet to see it. */
    bool must_complete;
    /** The port sets it to see each instruction as one that `needs_completing`. */
    bool completes_every_instruction;
    /** As they were before the last instruction that `may_spoil_flags`. */
    uint64_t flags;
    /** The scalars that there are, and what `registers` may have wrong. See VECTOR_REGISTERS. */
    uint64_t scalars;
    uint64_t stale;
    uint64_t word_mask;
    struct register_batch scalar_batch;
    struct register_batch vectors;
};

/** `engine` must not move afterwards. Deinit it either way. */
bool engine_init(struct engine *engine, struct guest *guest, struct error *error);
/** The guest stays as it is. It may be called twice. */
void engine_deinit(struct engine *engine);

/** Runs from the target of the last engine_jump() until something needs the caller. */
enum pause engine_run(struct engine *engine);

enum {
    AFTER_DELAY_SLOT = 2
};

/**
 * Goes on at `target`: now if `delay` is 0, or else after the next instruction. A target with no
 * mode is in the instruction set that the thread is in.
 */
void engine_jump(struct engine *engine, uint64_t target, unsigned delay);

/** While paused: goes on at `pc`, and then at `npc` unless that is 0. */
void engine_resume(struct engine *engine, uint64_t pc, uint64_t npc);

/** After PAUSE_ASKED: the current instruction will begin again later. */
void engine_put_back(struct engine *engine);

/** From an assist: the current instruction fails. */
void engine_fail(struct engine *engine, enum fault_kind kind, uint64_t address);
void engine_trap(struct engine *engine, uint32_t trap);
/** Ends the run at the current instruction, which asks for something that is not emulated. */
void engine_refuse(struct engine *engine, const char *reason);

/**
 * From an assist, for an instruction that Unicorn runs without calling its hooks on memory. Returns
 * true if Unicorn lacked the mapping at `address`.
 */
bool engine_attach_memory(struct engine *engine, uint64_t address);

/** From an assist that is about to write over code, which Unicorn will not notice. */
void engine_forget_code(struct engine *engine, uint64_t start, uint64_t end);

/** Runs straight-line code that is no part of the guest, while the engine is paused. */
bool engine_run_stub(struct engine *engine, const uint32_t *words, size_t count);

static inline uint64_t engine_register(const struct engine *engine, uint32_t number)
{
    return engine->thread->registers.value[number].low;
}

/** Writes to Unicorn. `registers` follow at the next instruction. */
void engine_set_register(struct engine *engine, uint32_t number, uint64_t value);

void engine_set_thread_pointer(struct engine *engine, uint64_t address);

/** From the observer: says whether it will call thread_update_registers() when it needs them. */
void engine_read_on_demand(struct engine *engine, bool is_on_demand);

/** Brings `registers` up to date with Unicorn. */
void engine_read_registers(struct engine *engine);

/* Up to 16 bytes of a register by Unicorn's id, in the host's byte order. */
void engine_copy_out(struct engine *engine, int id, void *bytes, size_t size);
void engine_copy_in(struct engine *engine, int id, const void *bytes, size_t size);

/* The same for one of up to 64 bits, such as the flags. */

static inline uint64_t engine_special(struct engine *engine, int id)
{
    uint64_t value = 0;
    engine_copy_out(engine, id, &value, sizeof value);
    return value;
}

static inline void engine_set_special(struct engine *engine, int id, uint64_t value)
{
    engine_copy_in(engine, id, &value, sizeof value);
}
