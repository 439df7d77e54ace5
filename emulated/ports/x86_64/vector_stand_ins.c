/* Stand-ins for SSE instructions. Each says what Unicorn does instead. */
#include "emulated/ports/x86_64/stand_ins.h"

#include "emulated/ports/x86_64/float_status.h"
#include "emulated/ports/x86_64/x87.h"
#include "support/endian.h"

#include <math.h>
#include <unicorn/unicorn.h>

enum {
    /* In the opcodes of phaddw and its kin. */
    HORIZONTAL_KIND = 3,
    HORIZONTAL_DOUBLEWORDS = 2,
    HORIZONTAL_SATURATES = 3,
    HORIZONTAL_SUBTRACTS = 4,

    OPCODE_RSQRT = 0x52,
    /* In the opcodes of roundps and its kin, and in their immediate. */
    ROUND_DOUBLES = 1,
    ROUND_SCALAR = 2,
    ROUNDS_BY_MXCSR = 4,
    ROUNDS_QUIETLY = 8,

    MXCSR_DENORMALS_ARE_ZEROS = 0x40,
    MXCSR_ROUNDING_SHIFT = 13,
};

static int destination(const struct operands *operands)
{
    return UC_X86_REG_XMM0 + (int)operands->reg;
}

/** Of a register with itself: it reads sums that it has just written. */
void run_horizontal(const struct operands *operands)
{
    unsigned kind = operands->opcode & HORIZONTAL_KIND;
    size_t width = kind == HORIZONTAL_DOUBLEWORDS ? 4 : 2;
    uint8_t source[XMM_SIZE];
    uint8_t result[XMM_SIZE];
    engine_copy_out(operands->engine, destination(operands), source, sizeof source);
    for (size_t at = 0; at < XMM_SIZE; at += width) {
        const uint8_t *pair = source + 2 * at % XMM_SIZE;
        int64_t first = (int64_t)sign_extend(load_word(pair, width, false), 8 * width);
        int64_t second = (int64_t)sign_extend(load_word(pair + width, width, false), 8 * width);
        int64_t sum = operands->opcode & HORIZONTAL_SUBTRACTS ? first - second : first + second;
        if (kind == HORIZONTAL_SATURATES)
            sum = sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum;
        store_word(result + at, width, false, (uint64_t)sum);
    }
    engine_copy_in(operands->engine, destination(operands), result, sizeof result);
}

/** MMX's punpckl: it reads 8 bytes of memory for 4, and so may fault at the end of a page. */
void run_mmx_unpack(const struct operands *operands)
{
    size_t width = (size_t)1 << (operands->opcode & 3);
    int id = UC_X86_REG_FP0 + (int)(operands->reg % X87_REGISTER_COUNT);
    uint8_t sources[2][4];
    uint8_t result[X87_REGISTER_SIZE] = {[8] = 0xff, 0xff};
    engine_copy_out(operands->engine, id, sources[0], sizeof sources[0]);
    if (!operands_load_vector(operands, sources[1], sizeof sources[1]))
        return;
    for (size_t i = 0; i < 8 / width; i++)
        memcpy(result + i * width, sources[i % 2] + i / 2 * width, width);
    engine_copy_in(operands->engine, id, result, sizeof result);
}

/** Version 2.0 lacks it. */
void run_pclmulqdq(const struct operands *operands)
{
    uint64_t left[2];
    uint64_t right[2];
    engine_copy_out(operands->engine, destination(operands), left, sizeof left);
    if (!operands_load_vector(operands, right, sizeof right))
        return;
    uint64_t factor = left[operands->immediate & 1];
    uint64_t product[2] = {0};
    for (uint64_t rest = right[operands->immediate >> 4 & 1]; rest; rest &= rest - 1) {
        int bit = __builtin_ctzl(rest);
        product[0] ^= factor << bit;
        product[1] ^= factor >> 1 >> (63 - bit);
    }
    engine_copy_in(operands->engine, destination(operands), product, sizeof product);
}

static float flushed(float value)
{
    return fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

/** rcp and rsqrt take a denormal for zero, give none, and ignore the rounding mode. It does not. */
static void estimate(const struct operands *operands, size_t count)
{
    float source[4];
    float result[4];
    engine_copy_out(operands->engine, destination(operands), result, sizeof result);
    if (!operands_load_vector(operands, source, count * sizeof *source))
        return;
    for (size_t i = 0; i < count; i++) {
        float value = flushed(source[i]);
        result[i] = flushed(1 / (operands->opcode == OPCODE_RSQRT ? sqrtf(value) : value));
    }
    engine_copy_in(operands->engine, destination(operands), result, sizeof result);
}

void run_scalar_estimate(const struct operands *operands)
{
    estimate(operands, 1);
}

void run_packed_estimate(const struct operands *operands)
{
    estimate(operands, 4);
}

static bool takes_denormals_for_zeros(const struct operands *operands)
{
    return engine_special(operands->engine, UC_X86_REG_MXCSR) & MXCSR_DENORMALS_ARE_ZEROS;
}

static double widened(const struct operands *operands, float value)
{
    return (double)(takes_denormals_for_zeros(operands) ? flushed(value) : value);
}

static double rounded(const struct operands *operands, double value)
{
    static double (*const by_mode[])(double) = {nearbyint, floor, ceil, trunc};
    uint64_t mode = operands->immediate & ROUNDS_BY_MXCSR
                        ? engine_special(operands->engine, UC_X86_REG_MXCSR) >> MXCSR_ROUNDING_SHIFT
                        : operands->immediate;
    if (fpclassify(value) == FP_SUBNORMAL && takes_denormals_for_zeros(operands))
        return copysign(0, value);
    double result = by_mode[mode % COUNT_OF(by_mode)](value);
    if (islessgreater(result, value) && !(operands->immediate & ROUNDS_QUIETLY))
        float_status_note_sse(operands->engine, FLOAT_INEXACT);
    return result;
}

/**
 * It notes an inexact result though told not to. Here and in the next two, it reads 16 bytes of
 * memory for fewer, and so may fault at the end of a page.
 */
void run_round(const struct operands *operands)
{
    union {
        float floats[4];
        double doubles[2];
    } value;
    size_t width = operands->opcode & ROUND_DOUBLES ? sizeof(double) : sizeof(float);
    size_t count = operands->opcode & ROUND_SCALAR ? 1 : XMM_SIZE / width;
    engine_copy_out(operands->engine, destination(operands), &value, sizeof value);
    if (!operands_load_vector(operands, &value, count * width))
        return;
    take_host_exceptions();
    for (size_t i = 0; i < count; i++) {
        if (width == sizeof(float))
            value.floats[i] = (float)rounded(operands, widened(operands, value.floats[i]));
        else
            value.doubles[i] = rounded(operands, value.doubles[i]);
    }
    float_status_note_sse(operands->engine, take_host_exceptions() & FLOAT_INVALID);
    engine_copy_in(operands->engine, destination(operands), &value, sizeof value);
}

void run_cvtps2pd(const struct operands *operands)
{
    float source[2];
    if (!operands_load_vector(operands, source, sizeof source))
        return;
    take_host_exceptions();
    const double result[] = {widened(operands, source[0]), widened(operands, source[1])};
    engine_copy_in(operands->engine, destination(operands), result, sizeof result);
    float_status_note_sse(operands->engine, take_host_exceptions());
}

void run_cvtdq2pd(const struct operands *operands)
{
    int32_t source[2];
    if (!operands_load_vector(operands, source, sizeof source))
        return;
    const double result[] = {source[0], source[1]};
    engine_copy_in(operands->engine, destination(operands), result, sizeof result);
}

/** It adds the four products in turn, where a processor adds them in pairs. */
void run_dpps(const struct operands *operands)
{
    float left[4];
    float right[4];
    engine_copy_out(operands->engine, destination(operands), left, sizeof left);
    if (!operands_load_vector(operands, right, sizeof right))
        return;
    // Being volatile, they are computed while the guest's rounding mode is in force.
    volatile float terms[4] = {0};
    take_host_exceptions();
    round_as_guest(engine_special(operands->engine, UC_X86_REG_MXCSR) >> MXCSR_ROUNDING_SHIFT);
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        if (operands->immediate >> (4 + i) & 1)
            terms[i] = (float)(widened(operands, left[i]) * widened(operands, right[i]));
    volatile float sum = (terms[0] + terms[1]) + (terms[2] + terms[3]);
    float_status_note_sse(operands->engine, take_host_exceptions());
    fesetround(FE_TONEAREST);
    for (size_t i = 0; i < COUNT_OF(left); i++)
        left[i] = operands->immediate >> i & 1 ? sum : 0;
    engine_copy_in(operands->engine, destination(operands), left, sizeof left);
}
