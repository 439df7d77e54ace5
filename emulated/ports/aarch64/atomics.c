#include "emulated/ports/aarch64/atomics.h"

#include "emulated/engine/stand_in.h"
#include "emulated/ports/aarch64/aarch64.h"
#include "emulated/ports/aarch64/pattern.h"

static const struct pattern exclusive_or_ordered = {0x3f000000, 0x08000000}; // ldxr, stlr, cas
static const struct pattern of_a_pair = {0x3fa00000, 0x08200000};            // ldxp, casp
static const struct pattern ordered_with_offset = {0x3f200c00, 0x19000000};  // ldapur, stlur
static const struct pattern read_and_modify = {0x3f200c00, 0x38200000};      // ldadd, swp
static const struct pattern keep_extreme = {0x3f20cc00, 0x38204000};

enum {
    EXTREME_IS_MINIMUM = 1 << 12,
    EXTREME_IS_UNSIGNED = 1 << 13,
    /** The top byte of a pointer is a tag. */
    ADDRESS_BITS = 56,
};

bool aarch64_is_atomic(uint32_t word)
{
    return matches(word, exclusive_or_ordered) || matches(word, ordered_with_offset) ||
           matches(word, read_and_modify);
}

void aarch64_assist_atomic(struct engine *engine, uint32_t word)
{
    size_t size = matches(word, of_a_pair) ? 8U << (word >> 30 & 1) : 1U << (word >> 30);
    uint64_t address = low_bits(engine_register(engine, word >> 5 & REGISTER_FIELD), ADDRESS_BITS);
    if (matches(word, ordered_with_offset))
        address += sign_extend(word >> 12, 9);
    if (!stand_in_is_aligned(engine, address, size, AARCH64_TRAP_MISALIGNED) ||
        !matches(word, keep_extreme))
        return;

    uint32_t source = word >> 16 & REGISTER_FIELD;
    uint32_t target = word & REGISTER_FIELD;
    struct atomic_extreme operation = {
        address, size, source == ZERO_REGISTER ? 0 : engine_register(engine, source),
        !(word & EXTREME_IS_UNSIGNED), !(word & EXTREME_IS_MINIMUM)};
    uint64_t old = 0;
    if (stand_in_keep_extreme(engine, operation, &old) && target != ZERO_REGISTER)
        engine_set_register(engine, target, old);
    stand_in_finish(engine);
}
