/*
 * Stand-ins for x87 instructions. Unicorn computes the functions with doubles, and gets their
 * special cases wrong. Ours use the host's long double, which has at least the x87's precision.
 */
#include "emulated/ports/x86_64/stand_ins.h"

#include "emulated/ports/x86_64/float_status.h"
#include "emulated/ports/x86_64/x87.h"
#include "support/endian.h"

#include <float.h>
#include <math.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double holds any x87 number");

enum {
    EXPONENT_BIAS = 0x3fff,
    EXPONENT_MASK = 0x7fff,
    SIGN = 0x8000,

    /* In the status word. */
    C0 = 0x100,
    C1 = 0x200,
    C2 = 0x400,
    C3 = 0x4000,
    TOP = 7 << X87_TOP_SHIFT,
    /** In the control word. */
    ROUNDING_SHIFT = 10,

    OPCODE_FISTTP_32 = 0xdb,
    OPCODE_FISTTP_64 = 0xdd,
    OPCODE_FCOMIP = 0xdf,
    FIRST_ORDERED_FCOMI = 0xf0,
};

/** The byte after 0xd9. */
enum function {
    F2XM1 = 0xf0,
    FYL2X = 0xf1,
    FPTAN = 0xf2,
    FPATAN = 0xf3,
    FXTRACT = 0xf4,
    FPREM1 = 0xf5,
    FPREM = 0xf8,
    FYL2XP1 = 0xf9,
    FSINCOS = 0xfb,
    FSCALE = 0xfd,
    FSIN = 0xfe,
    FCOS = 0xff,
};

static long double get(struct engine *engine, size_t depth)
{
    uint8_t bytes[X87_REGISTER_SIZE];
    engine_copy_out(engine, x87_stack_register(engine, depth), bytes, sizeof bytes);
    uint64_t significand = load_word(bytes, 8, false);
    uint64_t head = load_word(bytes + 8, 2, false);
    int exponent = (int)(head & EXPONENT_MASK);
    long double size =
        exponent != EXPONENT_MASK
            ? ldexpl((long double)significand, (exponent ? exponent : 1) - EXPONENT_BIAS - 63)
        : significand << 1 ? (long double)NAN
                           : (long double)INFINITY;
    return head & SIGN ? -size : size;
}

/** Every NaN becomes the default one. */
static void set(struct engine *engine, size_t depth, long double value)
{
    uint64_t significand = isnan(value) ? UINT64_C(3) << 62 : UINT64_C(1) << 63;
    int exponent = EXPONENT_MASK;
    if (isfinite(value)) {
        exponent = fpclassify(value) == FP_NORMAL ? ilogbl(value) + EXPONENT_BIAS : 0;
        significand =
            (uint64_t)ldexpl(fabsl(value), 63 + EXPONENT_BIAS - (exponent ? exponent : 1));
    }
    uint8_t bytes[X87_REGISTER_SIZE];
    store_word(bytes, 8, false, significand);
    store_word(bytes + 8, 2, false,
               (uint64_t)exponent | (isnan(value) || signbit(value) ? SIGN : 0));
    engine_copy_in(engine, x87_stack_register(engine, depth), bytes, sizeof bytes);
}

static void set_status(struct engine *engine, uint64_t mask, uint64_t bits)
{
    engine_set_special(engine, UC_X86_REG_FPSW,
                       (engine_special(engine, UC_X86_REG_FPSW) & ~mask) | (bits & mask));
}

static void note_exceptions(struct engine *engine, uint64_t flags)
{
    set_status(engine, flags, flags);
}

static void move_top(struct engine *engine, bool is_push)
{
    uint64_t old = (engine_special(engine, UC_X86_REG_FPSW) & TOP) >> X87_TOP_SHIFT;
    uint64_t top = (is_push ? old - 1 : old + 1) % X87_REGISTER_COUNT;
    uint64_t tags = engine_special(engine, UC_X86_REG_FPTAG);
    engine_set_special(engine, UC_X86_REG_FPTAG,
                       is_push ? tags & ~((uint64_t)X87_TAG_EMPTY << 2 * top)
                               : tags | (uint64_t)X87_TAG_EMPTY << 2 * old);
    set_status(engine, TOP, top << X87_TOP_SHIFT);
}

static void pop(struct engine *engine)
{
    move_top(engine, false);
}

static void replace_two(struct engine *engine, long double value)
{
    pop(engine);
    set(engine, 0, value);
}

static void replace_with_two(struct engine *engine, long double under, long double top)
{
    set(engine, 0, under);
    move_top(engine, true);
    set(engine, 0, top);
}

/** A processor may stop part of the way, and ask by C2 to be run again. We never do. */
static void take_remainder(struct engine *engine, long double x, long double y, bool is_nearest)
{
    int quotient = 0;
    long double nearest = remquol(x, y, &quotient);
    long double result = is_nearest ? nearest : fmodl(x, y);
    int bits = isnan(result) ? 0 : (quotient < 0 ? -quotient : quotient) - (result != nearest);
    set(engine, 0, result);
    set_status(engine, C0 | C1 | C2 | C3,
               (bits & 4 ? C0 : 0) | (bits & 2 ? C3 : 0) | (bits & 1 ? C1 : 0));
}

static long double scale(struct engine *engine, long double x, long double y)
{
    if (!isfinite(y))
        return x * exp2l(y);
    round_as_guest(engine_special(engine, UC_X86_REG_FPCW) >> ROUNDING_SHIFT);
    volatile long double result = scalbnl(x, (int)fmaxl(-0x10000, fminl(y - fmodl(y, 1), 0x10000)));
    fesetround(FE_TONEAREST);
    return result;
}

static void run_trigonometric(struct engine *engine, enum function function, long double x)
{
    bool is_out_of_range = isfinite(x) && fabsl(x) >= 0x1p63L;
    set_status(engine, C2, is_out_of_range ? C2 : 0);
    if (is_out_of_range)
        return;
    if (function == FPTAN)
        replace_with_two(engine, tanl(x), isfinite(x) ? 1 : (long double)NAN);
    else if (function == FSINCOS)
        replace_with_two(engine, sinl(x), cosl(x));
    else
        set(engine, 0, function == FSIN ? sinl(x) : cosl(x));
}

void run_x87_function(const struct operands *operands)
{
    static const long double ln2 = 0.693147180559945309417232121458176568L;
    struct engine *engine = operands->engine;
    enum function function = operands->immediate;
    long double x = get(engine, 0);
    long double y = get(engine, 1);
    take_host_exceptions();
    switch (function) {
    case F2XM1:
        set(engine, 0, expm1l(x * ln2));
        break;
    case FYL2X:
        replace_two(engine, y * log2l(x));
        break;
    case FYL2XP1:
        // Dividing y first keeps the precision of a denormal x.
        replace_two(engine, y / ln2 * log1pl(x));
        break;
    case FPATAN:
        replace_two(engine, atan2l(y, x));
        break;
    case FXTRACT:
        replace_with_two(engine, logbl(x), isfinite(x) && x != 0 ? scalbnl(x, -ilogbl(x)) : x);
        break;
    case FPREM:
    case FPREM1:
        take_remainder(engine, x, y, function == FPREM1);
        break;
    case FSCALE:
        set(engine, 0, scale(engine, x, y));
        break;
    default:
        run_trigonometric(engine, function, x);
        break;
    }
    note_exceptions(engine, take_host_exceptions());
}

/** Unicorn leaves the overflow, sign and adjust flags as they were. */
void run_fcomi(const struct operands *operands)
{
    struct engine *engine = operands->engine;
    long double x = get(engine, 0);
    long double y = get(engine, operands->rm % X87_REGISTER_COUNT);
    set_status_flags(engine, isunordered(x, y) ? FLAG_ZERO | FLAG_PARITY | FLAG_CARRY
                             : x < y           ? FLAG_CARRY
                             : x > y           ? 0
                                               : FLAG_ZERO);
    if (isunordered(x, y) && operands->immediate >= FIRST_ORDERED_FCOMI)
        note_exceptions(engine, FLOAT_INVALID);
    if (operands->opcode == OPCODE_FCOMIP)
        pop(engine);
}

/** What is out of range gives the least integer, where Unicorn gives the nearest. */
void run_fisttp(const struct operands *operands)
{
    struct operands sized = *operands;
    sized.size = operands->opcode == OPCODE_FISTTP_64   ? 8
                 : operands->opcode == OPCODE_FISTTP_32 ? 4
                                                        : 2;
    uint64_t least = UINT64_C(1) << (8 * sized.size - 1);
    long double value = get(operands->engine, 0);
    long double whole = truncl(value);
    bool fits = whole >= -(long double)least && whole < (long double)least;
    if (!operands_store(&sized, fits ? (uint64_t)(int64_t)whole : least))
        return;
    note_exceptions(operands->engine, !fits ? FLOAT_INVALID : whole != value ? FLOAT_INEXACT : 0);
    pop(operands->engine);
}
