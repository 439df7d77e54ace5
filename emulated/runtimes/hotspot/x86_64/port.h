/* HotSpot's registers on x86_64, and the sequences that all its frames share. */
#pragma once

#include "emulated/runtimes/hotspot/emitter.h"
#include "emulated/runtimes/hotspot/x86_64/mnemonics.h"

enum {
    RAX = X86_64_RAX,
    RCX = X86_64_RCX,
    RDX = X86_64_RDX,
    RBX = X86_64_RBX,
    RSI = X86_64_RSI,
    RDI = X86_64_RDI,
    RBP = X86_64_RBP,
    RSP = X86_64_RSP,
    METHOD = X86_64_RBX,
    SCRATCH = X86_64_R10,
    SCRATCH2 = X86_64_R11,
    HEAP_BASE = X86_64_R12,
    /** At a call it is the sender's sp instead. */
    BCP = X86_64_R13,
    LOCALS = X86_64_R14,
    THREAD = X86_64_R15,
};

extern const struct hotspot_interpreter hotspot_x86_64_interpreter;
extern const struct hotspot_adapters hotspot_x86_64_adapters;
extern const struct hotspot_slow_paths hotspot_x86_64_slow_paths;
extern const struct hotspot_bytes hotspot_x86_64_intrinsics[INTRINSIC_COUNT];

#define FROM_RBP(offset_) .where = {.base = AT_REGISTER, .reg = RBP, .offset = (offset_)}

static inline void clear_heap_base(struct code *code)
{
    op(code, XOR, HEAP_BASE, HEAP_BASE);
}

static inline void push_record(struct hotspot_emitter *emitter)
{
    push(emitter->code, RBP);
    hotspot_mark_return_address(emitter, RSP, WORD_SIZE);
}

static inline void pop_rbp(struct hotspot_emitter *emitter)
{
    pop(emitter->code, RBP);
    hotspot_mark_return_address(emitter, RSP, 0);
}

/** An nmethod's. */
static inline void pop_frame(struct hotspot_emitter *emitter)
{
    op_constant(emitter->code, ADD, RSP, emitter->routine->frame_size - RECORD_SIZE);
    hotspot_frame_is_unmade(emitter);
    hotspot_mark_return_address(emitter, RSP, WORD_SIZE);
    pop_rbp(emitter);
}

/** A frame that rbp points to. */
static inline void take_down(struct hotspot_emitter *emitter)
{
    leave(emitter->code);
    hotspot_frame_is_unmade(emitter);
    hotspot_mark_return_address(emitter, RSP, 0);
}

/** It ends the call, with the return address popped. */
static inline void return_through(struct hotspot_emitter *emitter, uint32_t reg)
{
    hotspot_mark_transfer(emitter, NOTED_RETURN);
    jump_through(emitter->code, reg);
}
