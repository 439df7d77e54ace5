#include "emulated/arch/sparcv9/register_windows.h"

#include "emulated/arch/sparcv9/sparcv9.h"
#include "emulated/machine/filler.h"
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
static uint64_t sp_of(const struct machine *machine, uint64_t age)
{
    if (age <= 1)
        return machine_register(machine, age == 0 ? SPARC_SP : SPARC_FP);
    return swapped(resident(machine->cpu_state, age - 1)[FP_INDEX]);
}

static void copy_window(const struct machine *machine, uint64_t age, uint64_t window[WINDOW_SIZE])
{
    for (uint32_t i = 0; i < WINDOW_SIZE; i++)
        window[i] = age ? swapped(resident(machine->cpu_state, age)[i])
                        : machine_register(machine, SPARC_L0 + i);
}

static bool write_save_area(const struct machine *machine, struct journal *journal, uint64_t sp,
                            const uint64_t window[WINDOW_SIZE])
{
    uint64_t area[WINDOW_SIZE];
    for (size_t i = 0; i < WINDOW_SIZE; i++)
        area[i] = swapped(window[i]);
    return memory_write(machine->map, journal, sp + machine->arch->stack_bias, area, sizeof area);
}

static bool store_window(const struct machine *machine, struct journal *journal, uint64_t age)
{
    uint64_t window[WINDOW_SIZE];
    copy_window(machine, age, window);
    return write_save_area(machine, journal, sp_of(machine, age), window);
}

static bool spill_oldest(struct machine *machine)
{
    struct windows *windows = machine->cpu_state;
    if (!store_window(machine, &machine->journal, windows->count)) {
        machine_fail(machine, FAULT_WRITE,
                     sp_of(machine, windows->count) + machine->arch->stack_bias);
        return false;
    }
    journal_set(&machine->journal, &windows->count, windows->count - 1);
    return true;
}

static uint64_t junk(const struct machine *machine, uint32_t number)
{
    return filler_word(FILLER_REGISTER, machine->instruction_count * REGISTER_LIMIT + number);
}

bool windows_save(struct machine *machine)
{
    struct windows *windows = machine->cpu_state;
    if (windows->count == RESIDENT_LIMIT && !spill_oldest(machine))
        return false;
    journal_set(&machine->journal, &windows->next, (windows->next + 1) % RESIDENT_LIMIT);
    journal_set(&machine->journal, &windows->count, windows->count + 1);
    for (uint32_t i = 0; i < WINDOW_SIZE; i++)
        journal_set(&machine->journal, &resident(windows, 1)[i],
                    swapped(machine_register(machine, SPARC_L0 + i)));
    for (uint32_t i = 0; i < SHARED_COUNT; i++) {
        machine_set_register(machine, SPARC_I0 + i, machine_register(machine, SPARC_O0 + i));
        // A new window holds junk. The caller's own values there would hide a missed rotation.
        machine_set_register(machine, SPARC_L0 + i, junk(machine, SPARC_L0 + i));
        machine_set_register(machine, SPARC_O0 + i, junk(machine, SPARC_O0 + i));
    }
    return true;
}

bool windows_restore(struct machine *machine)
{
    struct windows *windows = machine->cpu_state;
    uint64_t window[WINDOW_SIZE];
    if (windows->count > 0) {
        copy_window(machine, 1, window);
        journal_set(&machine->journal, &windows->count, windows->count - 1);
    } else {
        uint64_t address = sp_of(machine, 1) + machine->arch->stack_bias;
        if (!memory_read(machine->map, address, window, sizeof window)) {
            machine_fail(machine, FAULT_READ, address);
            return false;
        }
        for (size_t i = 0; i < WINDOW_SIZE; i++)
            window[i] = swapped(window[i]);
    }
    journal_set(&machine->journal, &windows->next,
                (windows->next + RESIDENT_LIMIT - 1) % RESIDENT_LIMIT);
    for (uint32_t i = 0; i < SHARED_COUNT; i++)
        machine_set_register(machine, SPARC_O0 + i, machine_register(machine, SPARC_I0 + i));
    for (uint32_t i = 0; i < WINDOW_SIZE; i++)
        machine_set_register(machine, SPARC_L0 + i, window[i]);
    return true;
}

bool windows_spill_callers(struct machine *machine)
{
    const struct windows *windows = machine->cpu_state;
    while (windows->count > 0)
        if (!spill_oldest(machine))
            return false;
    return true;
}

void windows_enter_kernel(struct machine *machine)
{
    struct journal *journal = &machine->journal;
    struct windows *windows = machine->cpu_state;
    // With live windows the interrupted one exists only in the signal frame, as under qemu-user.
    if (!machine->view.windows_are_live)
        store_window(machine, journal, 0);
    for (uint64_t age = windows->count; age > 0; age--) {
        if (store_window(machine, journal, age) || windows->stranded_count == RESIDENT_LIMIT)
            continue;
        uint64_t index = windows->stranded_count;
        journal_set(journal, &windows->stranded_count, index + 1);
        journal_set(journal, &windows->stranded[index].sp, sp_of(machine, age));
        for (size_t i = 0; i < WINDOW_SIZE; i++)
            journal_set(journal, &windows->stranded[index].registers[i],
                        swapped(resident(windows, age)[i]));
    }
    journal_set(journal, &windows->count, 0);
}

void windows_leave_kernel(struct machine *machine)
{
    struct windows *windows = machine->cpu_state;
    for (uint64_t i = 0; i < windows->stranded_count; i++)
        if (!write_save_area(machine, &machine->journal, windows->stranded[i].sp,
                             windows->stranded[i].registers))
            return;
    journal_set(&machine->journal, &windows->stranded_count, 0);
}

bool windows_flush(const struct machine *machine, struct overlay *overlay)
{
    _Static_assert(WINDOW_SIZE * sizeof(uint64_t) == OVERLAY_BLOCK_SIZE &&
                       1 + RESIDENT_LIMIT <= (int)OVERLAY_BLOCK_LIMIT,
                   "an overlay has room for every window");
    struct windows *windows = machine->cpu_state;
    uint64_t current[WINDOW_SIZE];
#pragma GCC unroll 16
    for (uint32_t i = 0; i < WINDOW_SIZE; i++)
        current[i] = swapped(machine_register(machine, SPARC_L0 + i));
    bool is_whole = windows->stranded_count == 0;
    for (uint64_t age = 0; age <= windows->count; age++)
        is_whole &=
            overlay_add(overlay, machine->map, sp_of(machine, age) + machine->arch->stack_bias,
                        age ? resident(windows, age) : current);
    return is_whole;
}

static bool has_save_area(const struct machine *machine, uint64_t sp)
{
    uint64_t window[WINDOW_SIZE];
    return memory_read(machine->map, sp + machine->arch->stack_bias, window, sizeof window);
}

bool windows_read(const struct machine *machine, uint64_t sp, uint64_t window[WINDOW_SIZE])
{
    const struct windows *windows = machine->cpu_state;
    for (uint64_t age = 0; age <= windows->count; age++) {
        if (sp_of(machine, age) == sp &&
            (machine->view.windows_are_live || !has_save_area(machine, sp))) {
            copy_window(machine, age, window);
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
