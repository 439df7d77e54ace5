/* The x87 register stack, as Unicorn shows it. */
#pragma once

#include "emulated/engine/engine.h"

#include <unicorn/unicorn.h>

enum {
    X87_REGISTER_COUNT = 8,
    X87_REGISTER_SIZE = 10,
    /** The tag word has two bits for each physical register. */
    X87_TAG_EMPTY = 3,
    /** Where the status word says which physical register is st(0). */
    X87_TOP_SHIFT = 11,
};

/** Unicorn's id for st(`depth`). */
static inline int x87_stack_register(struct engine *engine, size_t depth)
{
    uint64_t top = engine_special(engine, UC_X86_REG_FPSW) >> X87_TOP_SHIFT;
    return UC_X86_REG_FP0 + (int)((top + depth) % X87_REGISTER_COUNT);
}
