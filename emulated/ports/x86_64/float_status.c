#include "emulated/ports/x86_64/float_status.h"

#include <stdlib.h>
#include <unicorn/unicorn.h>

/** The start of QEMU's `float_status`. A saved context has one for each unit. */
struct softfloat {
    uint8_t tininess;
    uint8_t rounding;
    /** The low six are as the processor has them. */
    uint8_t exceptions;
    uint8_t precision;
    uint8_t flushes_results;
    uint8_t flushes_operands;
};

enum {
    ROUNDS_TO_ZERO = 3,
    FLUSHED_RESULT = 0x80,
    UNDERFLOW_AND_INEXACT = 0x30,
    MXCSR_MASK_SHIFT = 7,
    MXCSR_FLUSH_TO_ZERO = 0x8000,
};

/** In a saved context. They are the same for all engines. */
static size_t sse_offset;
static size_t x87_offset;

static uc_context *save(struct engine *engine)
{
    uc_context *context = NULL;
    if (uc_context_alloc(engine->unicorn, &context) != UC_ERR_OK ||
        uc_context_save(engine->unicorn, context) != UC_ERR_OK)
        abort();
    return context;
}

static struct softfloat *softfloat_at(uc_context *context, size_t offset)
{
    return (struct softfloat *)((uint8_t *)context + offset);
}

/** A context's layout is private, so this looks for what a control register changes. 0 if none. */
static size_t find_softfloat(struct engine *engine, int control, uint64_t usual, uint64_t unusual)
{
    engine_set_special(engine, control, unusual);
    uc_context *marked = save(engine);
    engine_set_special(engine, control, usual);
    uc_context *plain = save(engine);
    size_t found = 0;
    size_t count = 0;
    for (size_t at = 0; at + sizeof(struct softfloat) <= uc_context_size(engine->unicorn); at++) {
        const struct softfloat *a = softfloat_at(marked, at);
        const struct softfloat *b = softfloat_at(plain, at);
        if (a->rounding == ROUNDS_TO_ZERO && b->rounding == 0 &&
            ((a->precision == 32 && b->precision == 80) ||
             (a->flushes_operands == 1 && b->flushes_operands == 0))) {
            found = at;
            count++;
        }
    }
    uc_context_free(marked);
    uc_context_free(plain);
    return count == 1 ? found : 0;
}

bool float_status_prepare(struct engine *engine, struct error *error)
{
    // Both round to zero. SSE also takes denormals for zeros, and the x87 has single precision.
    if (!sse_offset)
        sse_offset = find_softfloat(engine, UC_X86_REG_MXCSR, 0x1f80, 0x7fc0);
    if (!x87_offset)
        x87_offset = find_softfloat(engine, UC_X86_REG_FPCW, 0x37f, 0xc7f);
    return (sse_offset && x87_offset) ||
           FAIL_HARNESS(error, "this Unicorn keeps its floating-point status in an unknown way");
}

/** Gives Unicorn `context`, in which SSE alone is to flush, if MXCSR says so. */
static void restore(struct engine *engine, uc_context *context)
{
    softfloat_at(context, x87_offset)->flushes_results = 0;
    softfloat_at(context, sse_offset)->flushes_results =
        (engine_special(engine, UC_X86_REG_MXCSR) & MXCSR_FLUSH_TO_ZERO) != 0;
    uc_context_restore(engine->unicorn, context);
    uc_context_free(context);
}

static void refuse_if_unmasked(struct engine *engine, uint64_t flags, uint64_t masks)
{
    if (flags & ~masks & FLOAT_EXCEPTIONS)
        engine_refuse(engine, "traps on unmasked floating-point exceptions are not emulated");
}

void float_status_note_sse(struct engine *engine, uint64_t flags)
{
    if (!flags)
        return;
    uint64_t mxcsr = engine_special(engine, UC_X86_REG_MXCSR);
    engine_set_special(engine, UC_X86_REG_MXCSR, mxcsr | flags);
    refuse_if_unmasked(engine, flags, mxcsr >> MXCSR_MASK_SHIFT);
    // Writing MXCSR makes Unicorn flush on the x87.
    if (mxcsr & MXCSR_FLUSH_TO_ZERO)
        restore(engine, save(engine));
}

static uint64_t take_flags(struct softfloat *unit)
{
    uint8_t exceptions = unit->exceptions;
    unit->exceptions = 0;
    return (exceptions & FLOAT_EXCEPTIONS) |
           (exceptions & FLUSHED_RESULT ? UNDERFLOW_AND_INEXACT : 0);
}

void float_status_gather(struct engine *engine)
{
    uc_context *context = save(engine);
    uint64_t sse = take_flags(softfloat_at(context, sse_offset));
    uint64_t x87 = take_flags(softfloat_at(context, x87_offset));
    restore(engine, context);
    float_status_note_sse(engine, sse);
    if (x87)
        engine_set_special(engine, UC_X86_REG_FPSW, engine_special(engine, UC_X86_REG_FPSW) | x87);
}

void float_status_set_mxcsr(struct engine *engine, uint32_t value)
{
    float_status_gather(engine);
    engine_set_special(engine, UC_X86_REG_MXCSR, value);
    restore(engine, save(engine));
    engine->completes_every_instruction = true;
}

void float_status_refuse_trap(struct engine *engine)
{
    uint64_t x87_masks = engine_special(engine, UC_X86_REG_FPCW);
    uint64_t sse_masks = engine_special(engine, UC_X86_REG_MXCSR) >> MXCSR_MASK_SHIFT;
    engine->completes_every_instruction = ~(x87_masks & sse_masks) & FLOAT_EXCEPTIONS;
    if (!engine->completes_every_instruction)
        return;
    float_status_gather(engine);
    refuse_if_unmasked(engine, engine_special(engine, UC_X86_REG_FPSW), x87_masks);
}

void float_status_begin_division(struct engine *engine)
{
    struct float_state *state = engine->thread->cpu_state;
    state->had_divided_by_zero = engine_special(engine, UC_X86_REG_FPSW) & FLOAT_ZERO_DIVIDE;
}

/** A true division by zero is still noted, and will be gathered. */
void float_status_end_division(struct engine *engine)
{
    const struct float_state *state = engine->thread->cpu_state;
    uint64_t status = engine_special(engine, UC_X86_REG_FPSW);
    if (status & FLOAT_ZERO_DIVIDE && !state->had_divided_by_zero)
        engine_set_special(engine, UC_X86_REG_FPSW, status & ~(uint64_t)FLOAT_ZERO_DIVIDE);
}
