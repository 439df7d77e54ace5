/* Azul's frames on x86_64: what is in each, and the code that fills it in and takes it apart. */
#pragma once

#include "emulated/ports/x86_64/mnemonics.h"
#include "emulated/runtimes/azul/azul.h"
#include "emulated/runtimes/code_table.h"

enum {
    RSP = X86_64_RSP,
    VALUE = X86_64_RAX,
    THREAD = X86_64_RCX,
    /** Counts a method's calls to itself. */
    DEPTH = X86_64_R8,
    /** An interpreted method's record, while its frame does not have it. */
    METHOD = X86_64_R10,
};

/** The routine that is being written. */
struct azul_routine {
    struct runtime_builder *builder;
    struct code *code;
    struct code_record *record;
    /** The words that walkers rely on once the frame is filled in. */
    struct noted_slot *slots;
    size_t slot_count;
    /** It keeps locals in registers, so its calls go through the stub that saves them. */
    bool uses_registers;
};

/** Sizes the frame, makes it and fills it in. */
void azul_prologue(struct azul_routine *routine);
void azul_epilogue(const struct azul_routine *routine);

/** In an interpreted frame. */
void azul_store_bci(struct code *code, int32_t bci);

/** Says that the frame is filled in, and that `bci` runs. */
void azul_mark(const struct azul_routine *routine, int32_t bci, bool lacks_scopes);

static inline void azul_load_thread(const struct azul_routine *routine)
{
    mov_constant(routine->code, THREAD, builder_get(routine->builder, "javaThread"));
}
