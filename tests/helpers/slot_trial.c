#include "helpers/trials.h"

#include "emulated/truth/logical.h"
#include "harness/run/loaded_scenario.h"

struct trial {
    const char *path;
    struct snapshot snapshot;
    struct truth truth;
    struct slot_map map;
    size_t count;
};

/** Returns false if the truth says nothing about this slot. */
static bool true_content(const struct trial *trial, const struct slot *slot, uint64_t *value)
{
    const struct arch *arch = trial->snapshot.arch;
    if (slot->kind == SLOT_NOTED || slot->kind == SLOT_LOCAL)
        return false;
    const struct truth_entry *entry =
        &trial->truth.frames.items[slot->frame + (slot->kind != SLOT_WINDOW)];
    // A runtime may keep the true one in a word that its notes lack.
    if (slot->kind == SLOT_RETURN_ADDRESS &&
        (frame_source(&trial->snapshot, entry[-1].frame).position->has_unnoted_slots ||
         frame_source(&trial->snapshot, entry->frame).position->has_unnoted_slots))
        return false;
    if (slot->kind == SLOT_RETURN_ADDRESS || slot->kind == SLOT_SIGNAL_PC) {
        *value = entry->frame->pc - (slot->kind == SLOT_SIGNAL_PC ? 0 : arch->return_offset);
        return true;
    }
    if (slot->kind == SLOT_SIGNAL_REGISTER) {
        *value = entry->frame->interrupted->value[slot->number].low;
        return true;
    }
    if (slot_is_stale(&trial->snapshot, slot))
        return false;
    size_t index = 0;
    while (arch->callee_saved[index] != slot->number)
        index++;
    *value = entry->frame->registers[index];
    size_t frame = (size_t)(entry - trial->truth.frames.items);
    return !(truth_unjudged(&trial->truth, &trial->snapshot, frame) & 1U << index);
}

/** A runtime may put another address in its place, and keep the true one in the caller's frame. */
static bool is_kept_by_caller(const struct trial *trial, const struct slot *slot, uint64_t address)
{
    const struct arch *arch = trial->snapshot.arch;
    for (size_t i = 0; slot->kind == SLOT_RETURN_ADDRESS && i < trial->map.slots.count; i++) {
        const struct slot *kept = &trial->map.slots.items[i];
        uint8_t bytes[8];
        if (kept->kind == SLOT_NOTED && kept->frame == slot->frame + 1 &&
            memory_read(trial->snapshot.map, kept->address, bytes, sizeof bytes) &&
            load_word(bytes, sizeof bytes, arch->big_endian) == address)
            return true;
    }
    return false;
}

static void check_stop(struct trial *trial)
{
    const struct snapshot *snapshot = &trial->snapshot;
    const struct arch *arch = snapshot->arch;
    struct address_text place = image_describe(snapshot->image, snapshot->pc);
    if (slot_map_overlap(&trial->map))
        fail_test("%s, %s, %s: two frames claim a slot", trial->path, arch->name, place.text);
    for (size_t i = 0; i < trial->map.slots.count; i++) {
        const struct slot *slot = &trial->map.slots.items[i];
        uint64_t wanted = 0;
        uint8_t bytes[8];
        if (!true_content(trial, slot, &wanted))
            continue;
        bool is_pc = slot->kind == SLOT_RETURN_ADDRESS || slot->kind == SLOT_SIGNAL_PC;
        size_t size = is_pc ? arch->word_size : arch_register_size(arch, slot->number);
        if (!memory_read(snapshot->map, slot->address, bytes, size))
            continue;
        uint64_t found = load_word(bytes, size, arch->big_endian);
        if (slot->kind == SLOT_RETURN_ADDRESS)
            found &= ~(arch->signing_mask | arch->mode_mask);
        if (found != wanted && !is_kept_by_caller(trial, slot, wanted))
            fail_test("%s, %s, %s: frame %zu's slot at 0x%lx holds 0x%lx, not 0x%lx\n%s",
                      trial->path, arch->name, place.text, slot->frame, slot->address, found,
                      wanted, read_whole_file(trial->path, NULL));
        trial->count++;
    }
}

static void check_trace(void *context, struct trace *trace)
{
    enum {
        /** Of deeper stacks only some stops are checked, or the time would be quadratic. */
        DEPTH_STRIDE = 32
    };
    struct trial *trial = context;
    for (size_t i = 0; i < trace->count; i += 1 + trial->truth.frames.count / DEPTH_STRIDE * 7) {
        if (!trace->steps[i].is_stop)
            continue;
        trace_seek(trace, i, &trial->snapshot);
        truth_collect(&trial->truth, &trial->snapshot, CHAIN_OF_CALLS);
        slot_map_fill(&trial->map, &trial->snapshot, &trial->truth);
        check_stop(trial);
    }
}

static bool check_run(struct trial *trial, struct scenario *scenario, size_t stop_count,
                      const struct arch *arch, struct error *error)
{
    const struct settings settings = {.instruction_limit = DEFAULT_INSTRUCTION_LIMIT};
    struct loaded_scenario loaded;
    scenario->stop_count = stop_count;
    bool ok = loaded_scenario_init(&loaded, scenario, arch, &settings, error) &&
              loaded_scenario_record(&loaded, check_trace, trial, error);
    loaded_scenario_deinit(&loaded);
    return ok;
}

size_t try_slots(const char *path)
{
    struct trial trial = {.path = path};
    struct scenario scenario;
    struct error error;
    if (!read_scenario_or_program(&scenario, path, &error))
        fail_test("%s: %s", path, error.message);
    // Registers are recorded only at stops. A guest that ends in a fault needs its own.
    size_t own_stops = scenario.stop_count;
    for (const struct arch *const *arch = arches; *arch; arch++) {
        if (scenario.program_path.text || !arches_allow(scenario.arches, *arch))
            continue;
        if (!check_run(&trial, &scenario, 0, *arch, &error) &&
            !check_run(&trial, &scenario, own_stops, *arch, &error) &&
            error.kind != ERROR_UNSUPPORTED)
            fail_test("%s, %s: %s", path, (*arch)->name, error.message);
    }
    slot_map_deinit(&trial.map);
    truth_deinit(&trial.truth);
    scenario_deinit(&scenario);
    return trial.count;
}
