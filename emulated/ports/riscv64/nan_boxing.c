#include "emulated/ports/riscv64/nan_boxing.h"

#include "emulated/ports/riscv64/riscv64.h"

#define BOX UINT64_C(0xffffffff00000000)
#define CANONICAL_NAN (BOX | 0x7fc00000)

/** The top five bits of an OP_FP. Those before FP_CONVERT have two operands. */
enum {
    FP_MIN_OR_MAX = 0x05,
    FP_CONVERT = 0x08,
    FP_SQUARE_ROOT = 0x0b,
    FP_COMPARE = 0x14,
    FP_TO_INTEGER = 0x18,
    FP_FROM_INTEGER = 0x1a,
    FP_MOVE_OUT_OR_CLASSIFY = 0x1c,
    FP_MOVE_IN = 0x1e,
};

struct floats {
    /** How many of rs1, rs2 and rs3 are floats. */
    size_t source_count;
    bool gives_float;
    bool gives_double;
};

static struct floats floats_of(uint32_t word)
{
    uint32_t opcode = word & 0x7f;
    uint32_t operation = word >> 27;
    bool is_single = (word >> 25 & 3) == 0;
    if (opcode == OP_FMADD || opcode == OP_FMSUB || opcode == OP_FNMSUB || opcode == OP_FNMADD)
        return (struct floats){is_single ? 3 : 0, is_single, false};
    if (opcode != OP_FP)
        return (struct floats){0};
    if (operation == FP_CONVERT)
        return (struct floats){!is_single, is_single, !is_single};
    if (!is_single)
        return (struct floats){0};
    switch (operation) {
    case FP_SQUARE_ROOT:
        return (struct floats){1, true, false};
    case FP_COMPARE:
        return (struct floats){2, false, false};
    case FP_TO_INTEGER:
        return (struct floats){1, false, false};
    case FP_MOVE_OUT_OR_CLASSIFY:
        return (struct floats){word >> 12 & 1, false, false}; // A move takes the bits as they are.
    case FP_FROM_INTEGER:
    case FP_MOVE_IN:
        return (struct floats){0, true, false};
    default:
        return (struct floats){2, true, false};
    }
}

static bool is_min_or_max(uint32_t word)
{
    return (word & 0x7f) == OP_FP && word >> 27 == FP_MIN_OR_MAX;
}

bool riscv64_uses_floats(uint32_t word)
{
    struct floats floats = floats_of(word);
    return floats.source_count || floats.gives_float || is_min_or_max(word);
}

static uint32_t float_register(uint32_t word, unsigned shift)
{
    return RISCV_F0 + (word >> shift & (RISCV_REGISTER_COUNT - 1));
}

/** Gives each source that lacks its box the canonical NaN, or else its own value back. */
static void replace_unboxed(struct engine *engine, uint32_t word, bool is_before)
{
    static const unsigned shifts[] = {15, 20, 27};
    struct floats floats = floats_of(word);
    for (size_t i = 0; i < floats.source_count && i < COUNT_OF(shifts); i++) {
        uint32_t number = float_register(word, shifts[i]);
        uint64_t value = engine_register(engine, number);
        bool holds_result =
            (floats.gives_float || floats.gives_double) && number == float_register(word, 7);
        if ((value & BOX) != BOX && (is_before || !holds_result))
            engine_set_register(engine, number, is_before ? CANONICAL_NAN : value);
    }
}

static bool is_nan(uint64_t value, bool is_float)
{
    return is_float ? (value & BOX) != BOX || (value & INT32_MAX) > 0x7f800000
                    : (value & INT64_MAX) > 0x7ff0000000000000;
}

static void prefer_number(struct engine *engine, uint32_t word)
{
    bool is_float = floats_of(word).gives_float;
    uint64_t left = engine_register(engine, float_register(word, 15));
    uint64_t right = engine_register(engine, float_register(word, 20));
    if (is_nan(left, is_float) != is_nan(right, is_float))
        engine_set_register(engine, float_register(word, 7), is_nan(left, is_float) ? right : left);
}

void riscv64_check_boxes(struct engine *engine, uint32_t word)
{
    replace_unboxed(engine, word, true);
}

void riscv64_box_result(struct engine *engine, uint32_t word)
{
    replace_unboxed(engine, word, false);
    if (is_min_or_max(word))
        prefer_number(engine, word);
    uint32_t number = float_register(word, 7);
    if (floats_of(word).gives_float)
        engine_set_register(engine, number,
                            engine_special(engine, engine->arch->port->register_id(number)) | BOX);
}
