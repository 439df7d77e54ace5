#include "emulated/ports/sparcv9/unicorn_state.h"

#include "emulated/ports/sparcv9/fields.h"

#include <stdlib.h>
#include <unicorn/unicorn.h>

enum {
    WINDOW_COUNT = 8,
    PSTATE_FPU_ENABLED = 0x10,
    FEATURE_QUADS = 2,
    /** The flags are in `psr` and `xcc`, and need not be computed from an operation. */
    CC_OP_FLAGS = 1,
    FLAGS_SHIFT = 20,
    TSTATE_ASI_SHIFT = 24,
    TSTATE_CCR_SHIFT = 32,
    FSR_ROUNDING_SHIFT = 30,
    FSR_INEXACT = 0x21,
    FPRS_MASK = 7,
};

static const uint64_t fsr_writable = 0x3fcfc00fff;

/**
 * A saved context of a SPARC is empty only because its first word, the size of the state that
 * follows its header, is 0. Gives the state's address if the public registers are in their places.
 */
static struct unicorn_sparc *find_state(struct engine *engine)
{
    const uint64_t marks[] = {0x1234567890, 0x2345678900, 0x3456789000};
    const int ids[] = {UC_SPARC_REG_G1, UC_SPARC_REG_O0, UC_SPARC_REG_PC};
    struct unicorn_sparc copy;
    const size_t size = sizeof copy;
    size_t header_size = uc_context_size(engine->unicorn);
    uc_context *empty = NULL;
    if (uc_context_alloc(engine->unicorn, &empty) != UC_ERR_OK)
        return NULL;
    uint8_t *context = allocate(1, header_size + size);
    size_t own_size = 0;
    memcpy(&own_size, empty, sizeof own_size);
    header_size -= own_size < header_size ? own_size : 0;
    memcpy(context, empty, header_size);
    memcpy(context, &size, sizeof size);
    uc_context_free(empty);

    for (size_t i = 0; i < COUNT_OF(ids); i++)
        engine_set_special(engine, ids[i], marks[i]);
    uc_context_save(engine->unicorn, (uc_context *)context);
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        engine_set_special(engine, ids[i], 0);
    memcpy(&copy, context + header_size, size);
    free(context);

    size_t window = (size_t)copy.cwp * WINDOW_SIZE;
    if (copy.nwindows != WINDOW_COUNT || copy.cwp >= WINDOW_COUNT || copy.gregs[1] != marks[0] ||
        copy.regbase[window] != marks[1] || copy.pc != marks[2] || copy.npc != marks[2] + 4)
        return NULL;
    return (void *)((uint8_t *)(copy.regwptr - window) - offsetof(struct unicorn_sparc, regbase));
}

/** What the guest writes must show where we expect it. Only then is it safe for us to write. */
static bool shows_writes(struct engine *engine)
{
    static const uint32_t code[] = {
        0x81802123, // wr %g0, 0x123, %y
        0x8580205a, // wr %g0, 0x5a, %ccr
        0x87802089, // wr %g0, 0x89, %asi
        0x8d802006, // wr %g0, 6, %fprs
    };
    const struct unicorn_sparc *cpu = unicorn_sparc_of(engine);
    return engine_run_stub(engine, code, COUNT_OF(code)) && cpu->y == 0x123 &&
           cpu->cc_op == CC_OP_FLAGS && cpu->xcc == 0x5 << FLAGS_SHIFT &&
           cpu->psr == 0xa << FLAGS_SHIFT && cpu->asi == 0x89 && cpu->fprs == 6;
}

/** What we write must have its effect on the guest. */
static bool obeys_writes(struct engine *engine)
{
    static const uint32_t code[] = {
        0x89a009c2, // fdivd %f0, %f2, %f4
        0x91a01984, // fitoq %f4, %f8
        0xa7802005, // wr %g0, 5, %gsr
        0x81e00000, // save
        0x02c80002, // brz %g0, .+8
        0x01000000, // nop
    };
    const uint64_t one = 0x3ff0000000000000;
    const uint64_t ten = 0x4024000000000000;
    const uint64_t tenth_rounded_down = 0x3fb9999999999999;
    const uint64_t towards_zero = 1UL << FSR_ROUNDING_SHIFT;
    struct unicorn_sparc *cpu = unicorn_sparc_of(engine);
    sparc_set_specials(engine, &(struct sparc_specials){.fpu = {{one, ten}, .fsr = towards_zero}});
    unicorn_sparc_allow_window(engine);
    uint32_t cansave = cpu->cansave;
    cpu->cond = 0;
    return engine_run_stub(engine, code, COUNT_OF(code)) && cpu->fpr[2] == tenth_rounded_down &&
           (cpu->fsr & FSR_INEXACT) && cpu->fpr[4] && cpu->gsr == 5 &&
           cpu->cansave == cansave - 1 && cpu->cond;
}

bool unicorn_sparc_prepare(struct engine *engine, struct error *error)
{
    static bool is_layout_known;
    struct unicorn_sparc *cpu = engine->unicorn_state = find_state(engine);
    if (cpu && (is_layout_known || shows_writes(engine))) {
        cpu->pstate = PSTATE_FPU_ENABLED;
        // Linux emulates the quad instructions, which no processor has.
        cpu->features |= FEATURE_QUADS;
        is_layout_known = is_layout_known || obeys_writes(engine);
    }
    if (!cpu || !is_layout_known)
        return FAIL_HARNESS(error, "this Unicorn keeps the state of a SPARC in an unknown way; "
                                   "versions 2.0.1 and 2.1.2 are known to work");
    sparc_set_specials(engine, &(struct sparc_specials){.tstate = (uint64_t)SPARC_ASI_NO_FAULT
                                                                  << TSTATE_ASI_SHIFT});
    return true;
}

void unicorn_sparc_allow_window(struct engine *engine)
{
    struct unicorn_sparc *cpu = unicorn_sparc_of(engine);
    cpu->cansave = WINDOW_COUNT - 2;
    cpu->canrestore = 1;
    cpu->cleanwin = WINDOW_COUNT - 1;
}

/** Unicorn computes the flags only when the guest asks for them. */
static uint64_t get_ccr(struct engine *engine)
{
    const uint32_t read_ccr = 0x83408000; // rd %ccr, %g1
    struct unicorn_sparc *cpu = unicorn_sparc_of(engine);
    uint64_t g1 = cpu->gregs[1];
    engine_run_stub(engine, &read_ccr, 1);
    uint64_t ccr = cpu->gregs[1];
    cpu->gregs[1] = g1;
    return ccr;
}

void sparc_set_ccr(struct engine *engine, uint8_t ccr)
{
    struct unicorn_sparc *cpu = unicorn_sparc_of(engine);
    cpu->xcc = (uint32_t)(ccr >> 4) << FLAGS_SHIFT;
    cpu->psr = (uint32_t)(ccr & 0xf) << FLAGS_SHIFT;
    cpu->cc_op = CC_OP_FLAGS;
}

struct sparc_specials sparc_get_specials(struct engine *engine)
{
    const struct unicorn_sparc *cpu = unicorn_sparc_of(engine);
    struct sparc_specials specials = {
        .tstate = get_ccr(engine) << TSTATE_CCR_SHIFT | (uint64_t)cpu->asi << TSTATE_ASI_SHIFT,
        .y = cpu->y,
        .fpu = {.fsr = cpu->fsr, .gsr = cpu->gsr, .fprs = cpu->fprs},
    };
    memcpy(specials.fpu.doubles, cpu->fpr, sizeof cpu->fpr);
    return specials;
}

void sparc_set_specials(struct engine *engine, const struct sparc_specials *specials)
{
    // QEMU's numbers for rounding to the nearest, towards zero, up and down.
    static const uint8_t roundings[] = {0, 3, 2, 1};
    struct unicorn_sparc *cpu = unicorn_sparc_of(engine);
    sparc_set_ccr(engine, (uint8_t)(specials->tstate >> TSTATE_CCR_SHIFT));
    cpu->asi = (uint8_t)(specials->tstate >> TSTATE_ASI_SHIFT);
    cpu->y = (uint32_t)specials->y;
    memcpy(cpu->fpr, specials->fpu.doubles, sizeof cpu->fpr);
    cpu->fsr = specials->fpu.fsr & fsr_writable;
    cpu->float_rounding_mode = roundings[cpu->fsr >> FSR_ROUNDING_SHIFT & 3];
    cpu->gsr = specials->fpu.gsr;
    cpu->fprs = (specials->fpu.fprs & FPRS_MASK) | SPARC_FPU_ENABLED;
}
