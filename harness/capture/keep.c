#include "harness/capture/keep.h"

#include "emulated/arch/core_notes.h"
#include "harness/capture/read_log.h"
#include "harness/run/answer_set.h"

enum {
    /** In hex, more would pass the size of a scenario. */
    KEPT_LIMIT = 4 << 20
};

static bool walk_with_all(struct loaded_scenario *loaded, struct error *error)
{
    const struct settings *settings = loaded->settings;
    struct answer_set answers = {.loaded = loaded, .trace = &loaded->stored->trace};
    bool ok = true;
    for (size_t i = 0; ok && i < settings->unwinders.count; i++)
        ok = answer_set_ask(&answers, &settings->unwinders.items[i], &(size_t){0}, 1, error);
    answer_set_deinit(&answers);
    return ok;
}

/** Damage sends a walk elsewhere, and the scenario must still work if it is taken out. */
static bool walk_with_damage_and_without(struct loaded_scenario *loaded, struct error *error)
{
    if (loaded->damage.count > 0 && !walk_with_all(loaded, error))
        return false;
    loaded->damage.count = 0;
    return walk_with_all(loaded, error);
}

static bool copy_runs(struct capture *kept, struct arena *arena, struct read_log *log,
                      const struct memory_map *map, struct error *error)
{
    read_log_tidy(log);
    uint64_t total = 0;
    for (size_t i = 0; i < log->count; i++)
        total += log->spans[i].size;
    if (log->has_overflowed || total > KEPT_LIMIT)
        return FAIL(error, "the unwinders read more than %d MiB of the core, which is the limit",
                    KEPT_LIMIT >> 20);
    struct capture_run *runs = arena_allocate(arena, log->count, sizeof *runs);
    kept->runs = runs;
    kept->run_count = log->count;
    for (size_t i = 0; i < kept->run_count; i++) {
        struct span span = log->spans[i];
        uint8_t *bytes = arena_allocate(arena, span.size, 1);
        if (!memory_read(map, span.start, bytes, span.size))
            return FAIL(error, "the core lacks the bytes at 0x%lx", span.start);
        runs[i] = (struct capture_run){span.start, span.start + span.size, bytes};
    }
    return true;
}

/** A scratch register may hold anything, so it stays only if a walk asked for it. */
static void drop_registers(struct capture *kept, const struct read_log *log)
{
    const struct arch *arch = kept->arch;
    const struct arch_core_notes *notes = arch->core_notes;
    struct core_thread all = kept->thread;
    kept->thread = (struct core_thread){.pc = all.pc,
                                        .npc = all.npc,
                                        .signing_mask = all.signing_mask,
                                        .registers.thread_pointer = all.registers.thread_pointer};
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++) {
        bool is_needed =
            number == arch->sp_register || number == arch->link_register ||
            number == arch->thread_register ||
            (notes && notes->vector_length_note && number == notes->vector_length_register);
        for (size_t i = 0; i < arch->callee_saved_count; i++)
            is_needed |= number == arch->callee_saved[i];
        if (all.has_register[number] && (is_needed || log->registers[number])) {
            kept->thread.has_register[number] = true;
            kept->thread.registers.value[number] = all.registers.value[number];
        }
    }
}

bool capture_keep_reads(struct capture *kept, struct arena *arena, const struct scenario *scenario,
                        const struct settings *settings, const struct capture *also,
                        struct error *error)
{
    struct capture watched = *scenario->core;
    struct read_log *log = read_log_create();
    watched.watcher = &log->watcher;
    for (size_t i = 0; also && i < also->run_count; i++)
        read_log_add(log, also->runs[i].start, also->runs[i].end - also->runs[i].start);
    if (also)
        memcpy(log->registers, also->thread.has_register, sizeof log->registers);
    struct scenario copy = *scenario;
    copy.core = &watched;
    struct loaded_scenario loaded;
    bool ok = loaded_scenario_init(&loaded, &copy, watched.arch, settings, error) &&
              walk_with_damage_and_without(&loaded, error);
    watched.watcher = NULL;
    *kept = watched;
    ok = ok && copy_runs(kept, arena, log, loaded.stored->memory.map, error);
    drop_registers(kept, log);
    loaded_scenario_deinit(&loaded);
    read_log_destroy(log);
    return ok;
}
