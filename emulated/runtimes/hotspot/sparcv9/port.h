/* HotSpot's registers on SPARC v9, as JDK 7 names them, and the sequences that its frames share. */
#pragma once

#include "emulated/ports/sparcv9/mnemonics.h"
#include "emulated/runtimes/hotspot/emitter.h"

enum {
    G0 = SPARC_G0,
    SCRATCH = SPARC_G1,
    THREAD = G0 + 2,
    SCRATCH2 = G0 + 3,
    /** The address of the last argument. */
    ARGUMENTS = G0 + 4,
    METHOD = G0 + 5,
    HEAP_BASE = G0 + 6,
    O0 = SPARC_O0,
    VALUE = O0 + 2,
    ADDRESS = O0 + 3,
    O5_SAVED_SP = O0 + 5,
    O7 = SPARC_O7,
    SP = SPARC_SP,
    FP = SPARC_FP,
    I0 = SPARC_I0,
    I5_SAVED_SP = I0 + 5,

    /* The interpreter's. */
    L0_ESP = SPARC_L0,
    L1_BCP,
    L2_METHOD,
    L3_LOCALS,
    L4_MONITORS,
    L5_LAST_SP,
    L6_CACHE,
    /** Compiled code keeps its sp here across a call to a method handle. */
    L7_THREAD_CACHE,

    BIAS = 2047,
    RETURN_OFFSET = 8,
    ARGUMENT_HOME = 6 * WORD_SIZE,
    MINIMUM_FRAME = 16 * WORD_SIZE + ARGUMENT_HOME,
    /** The interpreter's own words, under the fp. */
    VM_LOCAL_WORDS = 6,
    /** Two words, which keep the sp aligned. */
    PAIR = 2 * WORD_SIZE,

    OP3_LDUW = 0x00,
    OP3_LDUH = 0x02,
    OP3_STW = 0x04,
};

extern const struct hotspot_interpreter hotspot_sparcv9_interpreter;
extern const struct hotspot_adapters hotspot_sparcv9_adapters;

static inline void load_sized(struct code *code, size_t size, uint32_t to, uint32_t base,
                              int64_t offset)
{
    static const uint32_t opcodes[] = {[2] = OP3_LDUH, [4] = OP3_LDUW, [8] = OP3_LDX};
    put_format3(code, FORMAT_MEMORY, opcodes[size], base, operand(code, offset), to);
}

static inline void jump_through(struct code *code, uint32_t reg)
{
    op_constant(code, JMPL, reg, 0, G0);
    nop(code);
}

static inline void illtrap(struct code *code)
{
    put(code, 0);
}

static inline void clear_heap_base(struct code *code)
{
    mov(code, G0, HEAP_BASE);
}

static inline void save(struct code *code, uint32_t size)
{
    op(code, SAVE, SP, operand(code, -(int64_t)size), SP);
}

/** `sp` is the register that has the caller's sp, or G0 to leave that to the window. */
static inline void return_to_caller(struct hotspot_emitter *emitter, uint32_t sp)
{
    hotspot_mark_transfer(emitter, NOTED_RETURN);
    ret(emitter->code);
    op(emitter->code, RESTORE, sp, G0, sp == G0 ? G0 : SP);
    hotspot_frame_is_unmade(emitter);
}

/** It leaves %o7 as though a call had been made from 8 bytes before `resume`. */
static inline void jump_to_method(const struct hotspot_emitter *emitter, uint64_t method,
                                  uint64_t resume)
{
    struct code *code = emitter->code;
    set_64_bits(code, METHOD, method);
    set_64_bits(code, O7, resume - RETURN_OFFSET);
    mov(code, SP, O5_SAVED_SP);
    ldx(code, METHOD, METHOD_FROM_INTERPRETED, SCRATCH);
    hotspot_mark_transfer(emitter, NOTED_CALL);
    jump_through(code, SCRATCH);
}
