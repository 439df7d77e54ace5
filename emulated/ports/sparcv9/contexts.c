#include "emulated/ports/sparcv9/contexts.h"

#include "emulated/ports/sparcv9/operands.h"
#include "emulated/ports/sparcv9/register_windows.h"
#include "emulated/ports/sparcv9/unicorn_state.h"

/** The words of `struct ucontext` in <asm/uctx.h>. */
enum {
    MASK = 2,
    TSTATE = 4,
    PC,
    NPC,
    Y,
    /** %g1 to %o7 */
    REGISTERS,
    FP = REGISTERS + SPARC_O7,
    I7,
    DOUBLES = 26,
    FSR = DOUBLES + SPARC_DOUBLE_COUNT,
    FPRS,
    GSR,
    FPU_FLAGS = GSR + 2,
    WORD_COUNT = 64,
};

/** mcfpu_enab */
static const uint64_t has_fpu_state = 0xffUL << 40;

static void swap_words(uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] = load_word(&words[i], sizeof *words, true);
}

/** Like any system call it may spoil the FPU's registers, so it saves none. */
static bool get_context(struct engine *engine, uint64_t address, struct context_trap *trap)
{
    struct sparc_specials specials = sparc_get_specials(engine);
    trap->pc += 4;
    trap->npc += 4;
    uint64_t words[WORD_COUNT] = {
        [MASK] = trap->blocked,
        [TSTATE] = specials.tstate,
        [PC] = trap->pc,
        [NPC] = trap->npc,
        [Y] = specials.y,
        [FP] = engine_register(engine, SPARC_FP),
        [I7] = engine_register(engine, SPARC_I7),
    };
    for (uint32_t number = SPARC_G1; number <= SPARC_O7; number++)
        words[REGISTERS + number - SPARC_G1] = engine_register(engine, number);
    swap_words(words, WORD_COUNT);
    return memory_write(engine->guest->map, &engine->guest->journal, address, words, sizeof words);
}

static void set_specials(struct engine *engine, const uint64_t *words)
{
    struct sparc_specials specials = sparc_get_specials(engine);
    specials.tstate = words[TSTATE];
    specials.y = words[Y];
    if (words[FPU_FLAGS] & has_fpu_state) {
        specials.fpu = (struct sparc_fpu){.fsr = words[FSR], .gsr = words[GSR]};
        memcpy(specials.fpu.doubles, &words[DOUBLES], sizeof specials.fpu.doubles);
    }
    sparc_set_specials(engine, &specials);
}

static bool set_context(struct engine *engine, uint64_t address, struct context_trap *trap)
{
    uint64_t words[WORD_COUNT];
    if (!memory_read(engine->guest->map, address, words, sizeof words))
        return false;
    uint64_t frame_record[] = {words[FP], words[I7]};
    swap_words(words, WORD_COUNT);
    if (engine_register(engine, SPARC_O0 + 1))
        trap->blocked = words[MASK];
    if (trap->pending & ~trap->blocked)
        return true;
    uint64_t sp = words[REGISTERS + SPARC_SP - SPARC_G1];
    uint64_t place = sp + engine->arch->stack_bias + 8UL * (SPARC_FP - SPARC_L0);
    if ((words[PC] | words[NPC]) % 4 ||
        !memory_write(engine->guest->map, &engine->guest->journal, place, frame_record,
                      sizeof frame_record) ||
        !windows_begin_at(engine, sp))
        return false;
    // %g7 points to the thread, which stays the same.
    for (uint32_t number = SPARC_G1; number <= SPARC_O7; number++)
        if (number != SPARC_G7)
            engine_set_register(engine, number, words[REGISTERS + number - SPARC_G1]);
    set_specials(engine, words);
    trap->pc = words[PC];
    trap->npc = words[NPC];
    return true;
}

bool sparc_perform_context_trap(struct engine *engine, struct context_trap *trap)
{
    uint64_t address = engine_register(engine, SPARC_O0);
    trap->npc = trap->pc + 4;
    if (address % 8 || !windows_spill_all(engine))
        return false;
    return sparc_word_at(engine, trap->pc) == SPARC_GET_CONTEXT
               ? get_context(engine, address, trap)
               : set_context(engine, address, trap);
}
