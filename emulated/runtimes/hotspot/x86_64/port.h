/* HotSpot's registers on x86_64, and the sequences that all its frames share. */
#pragma once

#include "emulated/runtimes/hotspot/emitter.h"
#include "emulated/runtimes/hotspot/x86_64/mnemonics.h"

enum {
    RAX = X86_64_RAX,
    RCX = X86_64_RCX,
    RDX = X86_64_RDX,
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
