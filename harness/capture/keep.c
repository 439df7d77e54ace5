#include "harness/capture/keep.h"

#include "emulated/arch/core_notes.h"
#include "harness/capture/agreement.h"
#include "harness/capture/read_log.h"
#include "harness/judge/walk_result.h"
#include "harness/run/answer_set.h"
#include "support/random.h"

#include <stdlib.h>

enum {
    /** In hex, more would pass the size of a scenario. */
    KEPT_LIMIT = 4 << 20,
    /** One trial is the rule, and each thing that turns out to be needed takes about ten. */
    TRIAL_LIMIT = 300,
};

struct keeper {
    const struct scenario *scenario;
    const struct settings *settings;
    const struct capture *also;
    struct arena *arena;
    /** Has every module, so that no trial reads one again. */
    struct image image;
    struct read_log *log;
    bool *keeps_module;
    bool keeps_register[REGISTER_LIMIT];
    /** By unwinder: in the last trial it asked for a register that was dropped. */
    bool *asks_for_dropped;
    /** Those flags, and the stand-ins', that may be cleared. */
    VECTOR(bool *) choices;
};

struct observer {
    struct loaded_scenario *loaded;
    const struct unwinder *unwinder;
    struct read_log *log;
};

/** What is compared is what `run` would say, and in a dispute how far the walk goes on. */
static void observe(void *context, const struct stop *stop, const struct answer *answer)
{
    const struct observer *observer = context;
    const struct capture *capture = observer->loaded->scenario->core;
    struct judge_input input =
        judge_input_of(&observer->loaded->code_index, observer->unwinder, stop, answer);
    struct judgement judgement = judge(&input);
    size_t beyond = capture->end == END_DISPUTED && answer->frame_count > capture->frame_count;
    if (beyond && strcmp(observer->unwinder->label, REFERENCE_UNWINDER) == 0)
        beyond = 2 * answer->frame_count + (answer->ending == TRUESTACK_COMPLETE);
    const uint64_t parts[] = {judgement.verdict, judgement.difference.aspect,
                              judgement.difference.frame, judgement.registers.lost, beyond};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        observer->log->outcome = mix_bits(observer->log->outcome + parts[i] + 1);
}

static bool walk_with_all(struct keeper *keeper, struct loaded_scenario *loaded,
                          struct error *error)
{
    struct read_log *log = keeper->log;
    struct observer observer = {.loaded = loaded, .log = log};
    struct answer_set answers = {.loaded = loaded,
                                 .trace = &loaded->stored->trace,
                                 .listener = {.answered = observe, .context = &observer}};
    bool ok = true;
    for (size_t i = 0; ok && i < keeper->settings->unwinders.count; i++) {
        observer.unwinder = &keeper->settings->unwinders.items[i];
        log->saw_dropped_register = false;
        ok = answer_set_ask(&answers, observer.unwinder, &(size_t){0}, 1, error);
        keeper->asks_for_dropped[i] |= log->saw_dropped_register;
    }
    answer_set_deinit(&answers);
    return ok;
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
    size_t count = log->count;
    struct capture_run *runs = arena_allocate(arena, count, sizeof *runs);
    for (size_t i = 0; i < count; i++)
        runs[i] = (struct capture_run){.start = log->spans[i].start,
                                       .end = log->spans[i].start + log->spans[i].size};
    for (struct capture_run *run = runs; run < runs + count; run++) {
        uint8_t *bytes = arena_allocate(arena, run->end - run->start, 1);
        if (!memory_read(map, run->start, bytes, run->end - run->start))
            return FAIL(error, "the core lacks the bytes at 0x%lx", run->start);
        run->bytes = bytes;
    }
    kept->runs = runs;
    kept->run_count = count;
    return true;
}

/** It holds an address or a length, and never the program's data. */
static bool is_structural(const struct capture *capture, uint32_t number)
{
    const struct arch *arch = capture->arch;
    const struct arch_core_notes *notes = arch->core_notes;
    return number == arch->sp_register || number == arch->thread_register ||
           (notes && notes->vector_length_note && number == notes->vector_length_register);
}

static bool is_scratch(const struct capture *capture, uint32_t number)
{
    const struct arch *arch = capture->arch;
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        if (number == arch->callee_saved[i])
            return false;
    return number != arch->link_register && !is_structural(capture, number);
}

static void cut_registers(const struct keeper *keeper, struct capture *cut, struct arena *arena)
{
    struct stand_ins *stand_ins = keeper->log->stand_ins;
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++) {
        struct register_value *value = &cut->thread.registers.value[number];
        cut->thread.has_register[number] &= keeper->keeps_register[number];
        if (!cut->thread.has_register[number])
            *value = (struct register_value){0};
        else if (!is_structural(cut, number))
            *value = (struct register_value){stand_in_for(stand_ins, value->low), 0};
    }
    struct capture_frame *frames =
        arena_copy(arena, cut->frames, cut->frame_count * sizeof *frames);
    for (struct capture_frame *frame = frames; frame < frames + cut->frame_count; frame++)
        for (size_t i = 0; i < cut->arch->callee_saved_count; i++)
            frame->registers[i] =
                frame->known >> i & 1 ? stand_in_for(stand_ins, frame->registers[i]) : 0;
    cut->frames = frames;
}

static void cut_modules(const struct keeper *keeper, struct capture *cut, struct arena *arena,
                        bool is_for_walks)
{
    const struct capture *whole = keeper->scenario->core;
    struct capture_module *modules = arena_allocate(arena, whole->module_count, sizeof *modules);
    cut->modules = modules;
    cut->module_count = 0;
    for (size_t i = 0; i < whole->module_count; i++) {
        if (!keeper->keeps_module[i])
            continue;
        modules[cut->module_count] = whole->modules[i];
        if (is_for_walks)
            modules[cut->module_count].loaded = &keeper->image.modules[i];
        cut->module_count++;
    }
}

/** Names the unwinders for which `is_chosen` is true, or all. Earlier ones stay. */
static void zero_for(const struct keeper *keeper, struct capture *cut, struct arena *arena,
                     const bool *is_chosen)
{
    const struct capture *earlier = keeper->also ? keeper->also : keeper->scenario->core;
    size_t count = keeper->settings->unwinders.count;
    struct name *names = arena_allocate(arena, earlier->zeroed_for_count + count, sizeof *names);
    cut->zeroed_for = names;
    for (cut->zeroed_for_count = 0; cut->zeroed_for_count < earlier->zeroed_for_count;
         cut->zeroed_for_count++)
        names[cut->zeroed_for_count] = earlier->zeroed_for[cut->zeroed_for_count];
    for (size_t i = 0; i < count; i++) {
        const char *name = keeper->settings->unwinders.items[i].declares.name;
        if ((!is_chosen || is_chosen[i]) && !capture_zeroes_for(cut, name))
            names[cut->zeroed_for_count++].text = arena_string(arena, name);
    }
}

/** Walks with only what is chosen, and sets the log's `outcome`. `kept` may be NULL. */
static bool try_choices(struct keeper *keeper, struct capture *kept, struct error *error)
{
    struct arena scratch = {0};
    struct arena *arena = kept ? keeper->arena : &scratch;
    struct capture cut = *keeper->scenario->core;
    read_log_start(keeper->log, &cut, keeper->also);
    memset(keeper->asks_for_dropped, 0, keeper->settings->unwinders.count);
    cut_registers(keeper, &cut, arena);
    cut_modules(keeper, &cut, arena, true);
    zero_for(keeper, &cut, arena, NULL);
    struct scenario scenario = *keeper->scenario;
    scenario.core = &cut;
    struct loaded_scenario loaded;
    bool ok = loaded_scenario_init(&loaded, &scenario, cut.arch, keeper->settings, error) &&
              (loaded.damage.count == 0 || walk_with_all(keeper, &loaded, error));
    // Damage sends a walk elsewhere, and the scenario must still work if it is taken out.
    loaded.damage.count = 0;
    ok = ok && walk_with_all(keeper, &loaded, error);
    if (ok && kept) {
        *kept = cut;
        kept->watcher = NULL;
        ok = copy_runs(kept, arena, keeper->log, loaded.stored->memory.map, error);
        kept->stand_in_count = keeper->log->stand_ins->used_count;
        cut_modules(keeper, kept, arena, false);
        zero_for(keeper, kept, arena, keeper->asks_for_dropped);
    }
    loaded_scenario_deinit(&loaded);
    arena_deinit(&scratch);
    return ok;
}

static bool has_frame(const struct capture *capture, const struct module *module)
{
    for (size_t i = 0; i < capture->frame_count; i++)
        if (module_spans(module, capture_code_address(capture, i)))
            return true;
    return false;
}

/** Those of `also` come first. A scenario needs one module, even if no frame is in any. */
static void offer_modules(struct keeper *keeper)
{
    const struct capture *whole = keeper->scenario->core;
    size_t fixed_count = keeper->also ? keeper->also->module_count : 0;
    bool has_any = false;
    for (size_t i = whole->module_count; i-- > 0;) {
        bool is_fixed =
            i < fixed_count || has_frame(whole, &keeper->image.modules[i]) || (i == 0 && !has_any);
        has_any |= is_fixed;
        if (!is_fixed)
            *VECTOR_ADD(&keeper->choices) = &keeper->keeps_module[i];
    }
}

/** Goes by what the last trial read. */
static void offer_registers_and_values(struct keeper *keeper)
{
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++) {
        if (!is_scratch(keeper->scenario->core, number) ||
            (keeper->also && keeper->also->thread.has_register[number]))
            continue;
        keeper->keeps_register[number] = keeper->log->registers[number];
        if (keeper->keeps_register[number])
            *VECTOR_ADD(&keeper->choices) = &keeper->keeps_register[number];
    }
    struct stand_ins *stand_ins = keeper->log->stand_ins;
    stand_ins->is_on = true;
    for (struct noted_value *noted = stand_ins->values;
         noted < stand_ins->values + stand_ins->count; noted++) {
        noted->is_kept = true;
        if (!noted->was_kept)
            *VECTOR_ADD(&keeper->choices) = &noted->is_kept;
    }
}

static void choose(const struct keeper *keeper, size_t first, size_t count, bool is_kept)
{
    for (size_t i = first; i < first + count; i++)
        *keeper->choices.items[i] = is_kept;
}

/** Tries to do without all that is left, and without half as much after each failure. */
static void drop_choices(struct keeper *keeper, uint64_t outcome)
{
    size_t end = keeper->choices.count;
    for (size_t first = 0, count = end, trial = 0; first < end && trial < TRIAL_LIMIT; trial++) {
        struct error ignored;
        choose(keeper, first, count, false);
        bool is_same = try_choices(keeper, NULL, &ignored) && keeper->log->outcome == outcome;
        choose(keeper, first, count, !is_same);
        if (!is_same && count > 1) {
            count /= 2;
        } else {
            first += count;
            count = is_same && count < end - first ? count : end - first;
        }
    }
}

bool capture_keep_needs(struct capture *kept, struct arena *arena, const struct scenario *scenario,
                        const struct settings *settings, const struct capture *also,
                        struct error *error)
{
    const struct capture *whole = scenario->core;
    struct keeper keeper = {
        .scenario = scenario,
        .settings = settings,
        .also = also,
        .arena = arena,
        .log = read_log_create(whole, also, settings),
        .keeps_module = arena_allocate(arena, whole->module_count, sizeof(bool)),
        .asks_for_dropped = arena_allocate(arena, settings->unwinders.count, sizeof(bool)),
    };
    memset(keeper.keeps_module, true, whole->module_count);
    memset(keeper.keeps_register, true, sizeof keeper.keeps_register);
    bool ok = stored_image_load(&keeper.image, whole, error) && try_choices(&keeper, NULL, error);
    if (ok) {
        offer_modules(&keeper);
        offer_registers_and_values(&keeper);
        drop_choices(&keeper, keeper.log->outcome);
    }
    ok = ok && try_choices(&keeper, kept, error);
    free((void *)keeper.choices.items);
    read_log_destroy(keeper.log);
    image_deinit(&keeper.image);
    return ok;
}
