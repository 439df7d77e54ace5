/* The operands of the instruction that is running. */
#pragma once

#include "emulated/engine/stand_in.h"
#include "emulated/ports/sparcv9/fields.h"
#include "emulated/ports/sparcv9/sparcv9.h"
#include "support/endian.h"

/** 0, which is an illegal instruction, if there is no code. */
static inline uint32_t sparc_word_at(const struct engine *engine, uint64_t pc)
{
    size_t available = 0;
    const uint8_t *code = memory_span(engine->guest->map, pc, ACCESS_EXECUTE, &available);
    return code && available >= 4 ? (uint32_t)load_word(code, 4, true) : 0;
}

/** rs1 plus rs2 or a signed 13-bit constant, in the window that is current before it runs. */
static inline uint64_t sparc_operand_sum(const struct engine *engine, uint32_t word)
{
    return engine_register(engine, sparc_fields_of(word).rs1) +
           (word & SPARC_IMMEDIATE ? sign_extend(word, 13) : engine_register(engine, word & 0x1f));
}

static inline void sparc_set_result(struct engine *engine, uint32_t rd, uint64_t value)
{
    if (rd != SPARC_G0)
        engine_set_register(engine, rd, value);
}
