/* HotSpot's registers on AArch64, and the sequences that all its frames share. */
#pragma once

#include "emulated/runtimes/hotspot/aarch64/mnemonics.h"
#include "emulated/runtimes/hotspot/emitter.h"

enum {
    X0 = AARCH64_X0,
    HANDLER = X0 + 1,
    EXCEPTION_PC = X0 + 3,
    SCRATCH = X0 + 8,
    SCRATCH2 = X0 + 9,
    VALUE = X0 + 10,
    ADDRESS = X0 + 11,
    METHOD = X0 + 12,
    SENDER_SP = X0 + 13,
    /** It keeps the return address across a call where there is no frame. */
    SPARE_LINK = X0 + 19,
    /** The top of the expression stack. The sp stays below the room for all of it. */
    ESP = X0 + 20,
    DISPATCH = X0 + 21,
    BCP = X0 + 22,
    LOCALS = X0 + 24,
    CACHE = X0 + 26,
    HEAP_BASE = X0 + 27,
    THREAD = X0 + 28,
    FP = AARCH64_FP,
    LR = AARCH64_LR,
    SP = AARCH64_SP,
};

extern const struct hotspot_interpreter hotspot_aarch64_interpreter;
extern const struct hotspot_adapters hotspot_aarch64_adapters;
extern const struct hotspot_slow_paths hotspot_aarch64_slow_paths;
extern const struct hotspot_bytes hotspot_aarch64_intrinsics[INTRINSIC_COUNT];

/** An nmethod's. */
void hotspot_aarch64_pop_frame(struct hotspot_emitter *emitter);

#define FROM_FP(offset_) .where = {.base = AT_REGISTER, .reg = FP, .offset = (offset_)}

static inline void clear_heap_base(struct code *code)
{
    move(code, HEAP_BASE, XZR);
}

static inline void push_record(struct hotspot_emitter *emitter)
{
    move_pair(emitter->code, STORE, FP, LR, PRE_INDEX, -RECORD_SIZE);
    hotspot_mark_return_address(emitter, SP, WORD_SIZE);
}

/** The sp has just been raised to the record. */
static inline void pop_record(struct hotspot_emitter *emitter)
{
    hotspot_frame_is_unmade(emitter);
    hotspot_mark_return_address(emitter, SP, WORD_SIZE);
    move_pair(emitter->code, LOAD, FP, LR, POST_INDEX, RECORD_SIZE);
    hotspot_mark_return_in_register(emitter);
}

static inline void return_to_caller(const struct hotspot_emitter *emitter)
{
    hotspot_mark_transfer(emitter, NOTED_RETURN);
    ret(emitter->code);
    hotspot_mark(emitter);
}

/** A frame that x29 points to. */
static inline void take_down(struct hotspot_emitter *emitter)
{
    mov(emitter->code, SP, FP);
    pop_record(emitter);
}

/** It ends the call. */
static inline void return_through(struct hotspot_emitter *emitter, uint32_t reg)
{
    hotspot_mark_transfer(emitter, NOTED_RETURN);
    br(emitter->code, reg);
}
