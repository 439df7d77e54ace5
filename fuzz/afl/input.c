#include "fuzz/afl/input.h"

#include <stdlib.h>

/** Where things are in an input. */
enum {
    RULES_OFFSET = 0,
    GENERATOR_OFFSET = 1,
    PROGRAM_OFFSET = 1,
    STOP_OFFSET = 2,
};

struct pooled_program {
    struct scenario scenario;
    struct loaded_scenario loaded;
    struct trace *trace;
    /** Which of the trace's steps are stops. */
    VECTOR(size_t) stops;
};

static bool pool_program(struct pooled_program *pooled, uint64_t seed,
                         const struct fuzz_rules *rules, const struct settings *settings,
                         struct error *error)
{
    generate_at_random(&pooled->scenario, seed, rules);
    if (!loaded_scenario_init(&pooled->loaded, &pooled->scenario, rules->arch, settings, error) ||
        !loaded_scenario_keep_trace(&pooled->loaded, &pooled->trace, error))
        return false;
    for (size_t i = 0; i < pooled->trace->count; i++)
        if (pooled->trace->steps[i].is_stop)
            *VECTOR_ADD(&pooled->stops) = i;
    return pooled->stops.count > 0 || FAIL_HARNESS(error, "a generated program has no stop");
}

bool afl_decoder_init(struct afl_decoder *decoder, const struct campaign *campaign,
                      struct error *error)
{
    *decoder = (struct afl_decoder){.campaign = campaign};
    for (size_t rule = 0; rule < campaign->rule_count; rule++) {
        if (campaign->rules[rule].mode != MODE_STACKS)
            continue;
        struct pooled_program *pool = decoder->pools[rule] = allocate(AFL_POOL_SIZE, sizeof *pool);
        for (size_t i = 0; i < AFL_POOL_SIZE; i++)
            if (!pool_program(&pool[i], i, &campaign->rules[rule], campaign->settings, error))
                return false;
    }
    return true;
}

void afl_decoder_deinit(struct afl_decoder *decoder)
{
    for (size_t rule = 0; rule < COUNT_OF(decoder->pools); rule++) {
        struct pooled_program *pool = decoder->pools[rule];
        for (size_t i = 0; pool && i < AFL_POOL_SIZE; i++) {
            free(pool[i].stops.items);
            kept_trace_destroy(pool[i].trace);
            loaded_scenario_deinit(&pool[i].loaded);
            scenario_deinit(&pool[i].scenario);
        }
        free(pool);
    }
}

struct meaning {
    const struct fuzz_rules *rules;
    /** NULL unless the program comes from a pool; then `step` is the only stop. */
    struct pooled_program *pooled;
    size_t step;
};

static struct meaning decode(const struct afl_decoder *decoder, const uint8_t *bytes, size_t size,
                             struct scenario *scenario)
{
    size_t rule = bytes[RULES_OFFSET] % decoder->campaign->rule_count;
    const struct fuzz_rules *rules = &decoder->campaign->rules[rule];
    if (!decoder->pools[rule]) {
        generate(scenario, bytes + GENERATOR_OFFSET, size - GENERATOR_OFFSET, rules);
        return (struct meaning){.rules = rules};
    }
    struct pooled_program *pooled = &decoder->pools[rule][bytes[PROGRAM_OFFSET] % AFL_POOL_SIZE];
    *scenario = pooled->scenario;
    scenario->arena = (struct arena){0};
    generate_damage(scenario, &scenario->arena, bytes + AFL_EDITS_OFFSET, size - AFL_EDITS_OFFSET,
                    rules);
    size_t stop = load_word(bytes + STOP_OFFSET, sizeof(uint16_t), false) % pooled->stops.count;
    return (struct meaning){rules, pooled, pooled->stops.items[stop]};
}

const struct arch *afl_input_scenario(const struct afl_decoder *decoder, const uint8_t *bytes,
                                      size_t size, struct scenario *scenario)
{
    struct meaning meaning = decode(decoder, bytes, size, scenario);
    if (meaning.pooled) {
        struct name_text name = selection_name_step(&meaning.pooled->loaded.image,
                                                    &meaning.pooled->trace->steps[meaning.step]);
        struct stop_spec *stop = arena_allocate(&scenario->arena, 1, sizeof *stop);
        struct error error;
        if (!stop_spec_parse(stop, &scenario->arena, arena_string(&scenario->arena, name.text),
                             (struct place){0}, &error))
            abort();
        scenario->stops = stop;
        scenario->stop_count = 1;
    }
    return meaning.rules->arch;
}

/** The unwinder is opened afresh, so that neither its answer nor its coverage has a history. */
static bool walk_pooled(const struct meaning *meaning, const struct scenario *scenario,
                        struct trial *trial, struct error *error)
{
    struct loaded_scenario *loaded = &meaning->pooled->loaded;
    struct session session;
    if (!damage_plan_init(&loaded->damage, &loaded->code_index, scenario->edits,
                          scenario->edit_count, error) ||
        !session_open(&session, trial->settings->unwinders.items, &loaded->view, error))
        return false;
    bool ok = trial_walk(trial, &session, loaded, meaning->pooled->trace, meaning->step,
                         scenario->level, error);
    session_close(&session);
    return ok;
}

bool afl_input_try(const struct afl_decoder *decoder, const uint8_t *bytes, size_t size,
                   struct trial *trial, struct error *error)
{
    struct scenario scenario;
    struct meaning meaning = decode(decoder, bytes, size, &scenario);
    bool ok = meaning.pooled ? walk_pooled(&meaning, &scenario, trial, error)
                             : trial_run(trial, &scenario, meaning.rules->arch, error);
    scenario_deinit(&scenario);
    return ok;
}
