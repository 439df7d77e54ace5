#include "emulated/ports/aarch64/system.h"

#include "emulated/engine/stand_in.h"
#include "emulated/ports/aarch64/pattern.h"
#include "support/random.h"

#include <unicorn/unicorn.h>

static const struct pattern system_instruction = {0xffc00000, 0xd5000000};
static const struct pattern exception_call = {0xff000000, 0xd4000000};   // svc, hvc, brk, hlt
static const struct pattern exception_return = {0xffdf0000, 0xd69f0000}; // eret, drps
static const struct pattern supervisor_call = {0xffe0001f, 0xd4000001};
static const struct pattern breakpoint = {0xffe0001f, 0xd4200000};
static const struct pattern wait_for_interrupt = {0xffffffff, 0xd503207f};
static const struct pattern zero_cache_line = {0xffffffe0, 0xd50b7420};      // dc zva
static const struct pattern write_thread_pointer = {0xffffffe0, 0xd51bd040}; // msr tpidr_el0
static const struct pattern read_counter = {0xffffff80, 0xd53be000}; // cntfrq, cntpct, cntvct
static const struct pattern read_frequency = {0xffffffe0, 0xd53be000};
static const struct pattern read_random = {0xffffffc0, 0xd53b2400}; // rndr, rndrrs
static const struct pattern read_identity = {0xfffff800, 0xd5380000};

/** What a process may run, and Unicorn runs well. */
static const struct pattern allowed[] = {
    {0xffffe01f, 0xd503201f}, // hints and barriers
    {0xffffff9f, 0xd500401f}, // cfinv, xaflag, axflag
    {0xffdfffe0, 0xd51b4200}, // mrs and msr: nzcv
    {0xffdfffc0, 0xd51b4400}, // fpcr, fpsr
    {0xffffffc0, 0xd53bd040}, // mrs: tpidr_el0, tpidrro_el0
    {0xffffffe0, 0xd53b0020}, // ctr_el0
    {0xffffffe0, 0xd53b00e0}, // dczid_el0
    {0xffffffe0, 0xd50b7520}, // ic ivau
    {0xfffff8e0, 0xd50b7820}, // dc cvac, cvau, cvap, cvadp, civac
};

enum {
    /** The most that `dc zva` may clear. */
    CACHE_LINE_LIMIT = 2048,
    /** The counter counts instructions, and each takes a microsecond. */
    COUNTER_FREQUENCY = 1000000,
};

bool aarch64_is_system(uint32_t word)
{
    if (matches(word, exception_call))
        return !matches(word, supervisor_call) && !matches(word, breakpoint);
    if (!matches(word, system_instruction))
        return matches(word, exception_return);
    for (size_t i = 0; i < COUNT_OF(allowed); i++)
        if (matches(word, allowed[i]))
            return matches(word, wait_for_interrupt);
    return true;
}

/** Linux answers for the registers that describe the CPU. These agree with AT_HWCAP. */
static uint64_t identity(uint32_t word)
{
    switch (word & ~(uint32_t)REGISTER_FIELD) {
    case 0xd5380000: // midr_el1: the implementer that is reserved for software
        return 0x000f0510;
    case 0xd53800a0: // mpidr_el1
        return 0x80000000;
    case 0xd5380400: // id_aa64pfr0_el1: FP and ASIMD, and no SVE
        return 0x11;
    case 0xd5380600: // id_aa64isar0_el1: AES, PMULL, SHA1, SHA2, CRC32, atomics
        return 0x211120;
    case 0xd5380620: // id_aa64isar1_el1: signed addresses
        return 0x10;
    default:
        return 0;
    }
}

static void give(struct engine *engine, uint32_t number, uint64_t value)
{
    if (number != ZERO_REGISTER)
        engine_set_register(engine, number, value);
    stand_in_finish(engine);
}

void aarch64_assist_system(struct engine *engine, uint32_t word)
{
    uint32_t number = word & REGISTER_FIELD;
    uint64_t value = number == ZERO_REGISTER ? 0 : engine_register(engine, number);
    if (matches(word, zero_cache_line)) {
        // Unicorn clears the line without calling the write hook.
        engine_attach_memory(engine, value);
        memory_note_write(engine->guest->map, &engine->guest->journal,
                          value & -(uint64_t)CACHE_LINE_LIMIT, CACHE_LINE_LIMIT);
    } else if (matches(word, write_thread_pointer)) {
        journal_set(&engine->guest->journal, &engine->thread->registers.thread_pointer, value);
    } else if (matches(word, wait_for_interrupt)) {
        stand_in_finish(engine);
    } else if (matches(word, read_counter)) {
        give(engine, number,
             matches(word, read_frequency) ? COUNTER_FREQUENCY : engine->guest->instruction_count);
    } else if (matches(word, read_random)) {
        engine_set_special(engine, UC_ARM64_REG_NZCV, 0); // It has succeeded.
        give(engine, number, mix_bits(engine->guest->instruction_count));
    } else if (matches(word, read_identity)) {
        give(engine, number, identity(word));
    } else {
        engine_trap(engine, TRAP_UNDEFINED);
    }
}
