/* How Unicorn runs one architecture's code, and what it needs help with. */
#pragma once

#include "emulated/arch/instruction.h"
#include "support/error.h"

struct engine;

struct engine_port {
    int unicorn_arch;
    int unicorn_mode;
    /** 0 for the default. */
    int unicorn_model;
    /** Unicorn's id for a register, by its DWARF number. It is neither constant nor a half. */
    int (*register_id)(uint32_t number);
    /** Unicorn's id. Only needed if an instruction `may_spoil_flags`. */
    int flags_register;
    /** Bytes of zeroed state that thread->cpu_state points to. Change it through the journal. */
    size_t state_size;
    /** Bytes that `save_hidden` needs. */
    size_t hidden_size;

    /** Sets up a new engine, before any memory is mapped. May be NULL. */
    bool (*prepare)(struct engine *engine, struct error *error);
    /* The next four may be NULL where there is one instruction set, and only branches can fail to
     * run. */
    /** The mode of the code that Unicorn is in. */
    uint8_t (*mode)(struct engine *engine);
    void (*set_mode)(struct engine *engine, uint8_t mode);
    /** Called before each run. Gives the code pointer by which Unicorn is to start at `target`. */
    uint64_t (*begin_run)(struct engine *engine, uint64_t target);
    /** Whether the current instruction fails its condition. It is asked once for each. */
    bool (*skips)(struct engine *engine, const struct instruction *instruction);
    /** Does what Unicorn cannot, just before it runs an instruction that asks for it. Required. */
    void (*assist)(struct engine *engine, const struct instruction *instruction);
    /** Corrects what Unicorn has just done. The engine's `registers` are still those before. */
    void (*complete)(struct engine *engine, const struct instruction *instruction);
    /** Completes a FAULT_TRAP, replaces it by another fault, or jumps past it. May be NULL. */
    void (*explain_trap)(struct engine *engine);
    /** Leaves the registers as the kernel would. `result` is a value or -errno. Required. */
    void (*finish_syscall)(struct engine *engine, uint64_t result);
    /** Points the thread register at `address`. NULL if that is an ordinary register. */
    void (*set_thread_pointer)(struct engine *engine, uint64_t address);
    /* For a thread's state that Unicorn's saved context lacks. Both may be NULL. */
    void (*save_hidden)(struct engine *engine, void *bytes);
    void (*restore_hidden)(struct engine *engine, const void *bytes);
    /** Moves the child of a finished clone() to its stack. NULL if setting the sp is enough. */
    void (*start_thread)(struct engine *engine, uint64_t sp);
};
