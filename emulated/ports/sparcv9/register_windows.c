#include "emulated/ports/sparcv9/register_windows.h"

#include "emulated/guest/filler.h"
#include "emulated/ports/sparcv9/sparcv9.h"
#include "support/endian.h"

enum {
    SHARED_COUNT = 8,
    FP_INDEX = SPARC_FP - SPARC_L0,
};

/** Turns the host's byte order into the guest's, or back. */
static uint64_t swapped(uint64_t word)
{
    return load_word(&word, sizeof word, true);
}

/** The window of the caller `age` frames up, from 1 to `count`. */
static uint64_t *resident(struct windows *windows, uint64_t age)
{
    return windows->slots[windows->next - age + (windows->next < age ? RESIDENT_LIMIT : 0)];
}

/** A window's %sp is the %fp of the next younger one, which may have changed it. */
static uint64_t sp_of(const struct guest *guest, uint64_t age)
{
    if (age <= 1)
        return guest_register(guest, age == 0 ? SPARC_SP : SPARC_FP);
    return swapped(resident(guest->thread->cpu_state, age - 1)[FP_INDEX]);
}

static void copy_window(const struct guest *guest, uint64_t age, uint64_t window[WINDOW_SIZE])
{
    for (uint32_t i = 0; i < WINDOW_SIZE; i++)
        window[i] = age ? swapped(resident(guest->thread->cpu_state, age)[i])
                        : guest_register(guest, SPARC_L0 + i);
}

static bool write_save_area(const struct guest *guest, struct journal *journal, uint64_t sp,
                            const uint64_t window[WINDOW_SIZE])
{
    uint64_t area[WINDOW_SIZE];
    for (size_t i = 0; i < WINDOW_SIZE; i++)
        area[i] = swapped(window[i]);
    return memory_write(guest->map, journal, sp + guest->arch->stack_bias, area, sizeof area);
}

static bool store_window(const struct guest *guest, struct journal *journal, uint64_t age)
{
    uint64_t window[WINDOW_SIZE];
    copy_window(guest, age, window);
    return write_save_area(guest, journal, sp_of(guest, age), window);
}

static bool spill(struct engine *engine, uint64_t age)
{
    if (store_window(engine->guest, &engine->guest->journal, age))
        return true;
    engine_fail(engine, FAULT_WRITE, sp_of(engine->guest, age) + engine->arch->stack_bias);
    return false;
}

static bool spill_oldest(struct engine *engine)
{
    struct windows *windows = engine->thread->cpu_state;
    if (!spill(engine, windows->count))
        return false;
    journal_set(&engine->guest->journal, &windows->count, windows->count - 1);
    return true;
}

/** Leaves the words in the guest's byte order. */
static bool read_save_area(struct engine *engine, uint64_t sp, uint64_t area[WINDOW_SIZE])
{
    uint64_t address = sp + engine->arch->stack_bias;
    if (memory_read(engine->guest->map, address, area, WINDOW_SIZE * sizeof *area))
        return true;
    engine_fail(engine, FAULT_READ, address);
    return false;
}

bool windows_make_room(struct engine *engine)
{
    const struct windows *windows = engine->thread->cpu_state;
    return windows->count < RESIDENT_LIMIT || spill_oldest(engine);
}

bool windows_fill_caller(struct engine *engine)
{
    struct windows *windows = engine->thread->cpu_state;
    uint64_t area[WINDOW_SIZE];
    if (windows->count > 0)
        return true;
    if (!read_save_area(engine, sp_of(engine->guest, 1), area))
        return false;
    for (size_t i = 0; i < WINDOW_SIZE; i++)
        journal_set(&engine->guest->journal, &resident(windows, 1)[i], area[i]);
    journal_set(&engine->guest->journal, &windows->count, 1);
    return true;
}

static uint64_t junk(const struct guest *guest, uint32_t number)
{
    return filler_word(guest->arch, FILLER_REGISTER,
                       guest->instruction_count * REGISTER_LIMIT + number);
}

void windows_save(struct engine *engine)
{
    struct windows *windows = engine->thread->cpu_state;
    journal_set(&engine->guest->journal, &windows->next, (windows->next + 1) % RESIDENT_LIMIT);
    journal_set(&engine->guest->journal, &windows->count, windows->count + 1);
    for (uint32_t i = 0; i < WINDOW_SIZE; i++)
        journal_set(&engine->guest->journal, &resident(windows, 1)[i],
                    swapped(engine_register(engine, SPARC_L0 + i)));
    for (uint32_t i = 0; i < SHARED_COUNT; i++) {
        engine_set_register(engine, SPARC_I0 + i, engine_register(engine, SPARC_O0 + i));
        // A new window holds junk. The caller's own values there would hide a missed rotation.
        engine_set_register(engine, SPARC_L0 + i, junk(engine->guest, SPARC_L0 + i));
        engine_set_register(engine, SPARC_O0 + i, junk(engine->guest, SPARC_O0 + i));
    }
}

void windows_restore(struct engine *engine)
{
    struct windows *windows = engine->thread->cpu_state;
    uint64_t window[WINDOW_SIZE];
    copy_window(engine->guest, 1, window);
    journal_set(&engine->guest->journal, &windows->count, windows->count - 1);
    journal_set(&engine->guest->journal, &windows->next,
                (windows->next + RESIDENT_LIMIT - 1) % RESIDENT_LIMIT);
    for (uint32_t i = 0; i < SHARED_COUNT; i++)
        engine_set_register(engine, SPARC_O0 + i, engine_register(engine, SPARC_I0 + i));
    for (uint32_t i = 0; i < WINDOW_SIZE; i++)
        engine_set_register(engine, SPARC_L0 + i, window[i]);
}

bool windows_spill_callers(struct engine *engine)
{
    const struct windows *windows = engine->thread->cpu_state;
    while (windows->count > 0)
        if (!spill_oldest(engine))
            return false;
    return true;
}

bool windows_spill_all(struct engine *engine)
{
    return windows_spill_callers(engine) && spill(engine, 0);
}

void windows_forget_callers(struct engine *engine)
{
    struct windows *windows = engine->thread->cpu_state;
    journal_set(&engine->guest->journal, &windows->count, 0);
    journal_set(&engine->guest->journal, &windows->stranded_count, 0);
}

bool windows_begin_at(struct engine *engine, uint64_t sp)
{
    uint64_t area[WINDOW_SIZE];
    if (!read_save_area(engine, sp, area))
        return false;
    windows_forget_callers(engine);
    for (uint32_t i = 0; i < WINDOW_SIZE; i++)
        engine_set_register(engine, SPARC_L0 + i, swapped(area[i]));
    return true;
}

void windows_enter_kernel(struct engine *engine)
{
    struct journal *journal = &engine->guest->journal;
    struct windows *windows = engine->thread->cpu_state;
    // With live windows the interrupted one exists only in the signal frame, as under qemu-user.
    if (!engine->guest->view.windows_are_live)
        store_window(engine->guest, journal, 0);
    for (uint64_t age = windows->count; age > 0; age--) {
        if (store_window(engine->guest, journal, age) || windows->stranded_count == RESIDENT_LIMIT)
            continue;
        uint64_t index = windows->stranded_count;
        journal_set(journal, &windows->stranded_count, index + 1);
        journal_set(journal, &windows->stranded[index].sp, sp_of(engine->guest, age));
        for (size_t i = 0; i < WINDOW_SIZE; i++)
            journal_set(journal, &windows->stranded[index].registers[i],
                        swapped(resident(windows, age)[i]));
    }
    journal_set(journal, &windows->count, 0);
}

void windows_leave_kernel(struct engine *engine)
{
    struct windows *windows = engine->thread->cpu_state;
    for (uint64_t i = 0; i < windows->stranded_count; i++)
        if (!write_save_area(engine->guest, &engine->guest->journal, windows->stranded[i].sp,
                             windows->stranded[i].registers))
            return;
    journal_set(&engine->guest->journal, &windows->stranded_count, 0);
}

static bool flush(const struct guest *guest, struct overlay *overlay)
{
    _Static_assert(WINDOW_SIZE * sizeof(uint64_t) == OVERLAY_BLOCK_SIZE &&
                       1 + RESIDENT_LIMIT <= (int)OVERLAY_BLOCK_LIMIT,
                   "an overlay has room for every window");
    struct windows *windows = guest->thread->cpu_state;
    uint64_t current[WINDOW_SIZE];
#pragma GCC unroll 16
    for (uint32_t i = 0; i < WINDOW_SIZE; i++)
        current[i] = swapped(guest_register(guest, SPARC_L0 + i));
    bool is_whole = windows->stranded_count == 0;
    for (uint64_t age = 0; age <= windows->count; age++)
        is_whole &= overlay_add(overlay, guest->map, sp_of(guest, age) + guest->arch->stack_bias,
                                age ? resident(windows, age) : current);
    return is_whole;
}

static bool has_save_area(const struct guest *guest, uint64_t sp)
{
    uint64_t window[WINDOW_SIZE];
    return memory_read(guest->map, sp + guest->arch->stack_bias, window, sizeof window);
}

static bool read_window(const struct guest *guest, uint64_t sp, uint64_t window[WINDOW_SIZE])
{
    const struct windows *windows = guest->thread->cpu_state;
    for (uint64_t age = 0; age <= windows->count; age++) {
        if (sp_of(guest, age) == sp &&
            (guest->view.windows_are_live || !has_save_area(guest, sp))) {
            copy_window(guest, age, window);
            return true;
        }
    }
    for (uint64_t i = 0; i < windows->stranded_count; i++) {
        if (windows->stranded[i].sp == sp) {
            memcpy(window, windows->stranded[i].registers, sizeof windows->stranded[i].registers);
            return true;
        }
    }
    return false;
}

const struct arch_register_windows sparcv9_register_windows = {flush, read_window};
