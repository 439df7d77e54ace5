#include "fuzz/afl/afl.h"

#include "fuzz/afl/fleet.h"
#include "fuzz/afl/harvest.h"
#include "fuzz/afl/probe.h"
#include "support/file.h"
#include "support/random.h"

#include <unistd.h>

enum {
    SEEDS_PER_RULE = 4,
    TICK_MICROSECONDS = 200000,
};

struct afl_run {
    const struct campaign *campaign;
    struct arena arena;
    struct afl_fleet fleet;
    struct afl_decoder decoder;
    struct afl_state state;
    struct afl_harvest harvest;
    struct error *error;
};

static bool check_instrumented(const struct afl_run *run)
{
    const struct unwinder *unwinder = run->campaign->settings->unwinders.items;
    if (unwinder->is_guest)
        return FAIL(run->error, "AFL++ cannot see into %s, which is guest code: leave out --afl",
                    unwinder->label);
    if (unwinder->is_built_in)
        return true;
    struct afl_probe probe;
    afl_probe(&probe, &run->decoder, (const uint8_t[AFL_INPUT_LEAST]){0}, AFL_INPUT_LEAST, NULL);
    return probe.is_instrumented ||
           FAIL(run->error,
                "%s is not instrumented, so AFL++ has nothing to steer by: build it with "
                "afl-clang-fast, or leave out --afl",
                unwinder->path);
}

static bool write_seed(struct afl_run *run, size_t index, const uint8_t *bytes, size_t size)
{
    const char *path = arena_format(&run->arena, "%s/seeds/%03zu", run->state.path, index);
    return file_write(path, bytes, size, run->error);
}

/** afl-fuzz drops a seed that aborts the target, so what seeds find is claimed beforehand. */
static bool sow(struct afl_run *run)
{
    const struct campaign *campaign = run->campaign;
    uint64_t state = mix_bits(campaign->seed);
    bool has_died = false;
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < SEEDS_PER_RULE * campaign->rule_count; i++) {
        uint8_t bytes[AFL_INPUT_MOST];
        for (size_t at = 0; at < sizeof bytes; at++)
            bytes[at] = (uint8_t)next_random(&state);
        bytes[0] = (uint8_t)(i % campaign->rule_count);
        size_t size = afl_input_size(&campaign->rules[bytes[0]]);
        struct afl_probe probe;
        afl_probe(&probe, &run->decoder, bytes, size, &campaign->end->search);
        if (probe.end == PROBE_CUT)
            break;
        run->state.tally->stops += probe.counts.stops;
        run->state.tally->past_frame_0 += probe.counts.past_frame_0;
        for (size_t n = 0; n < probe.suspect_count; n++)
            afl_state_claim(&run->state, probe.suspects[n].signature, bytes, size);
        if (probe.end == PROBE_RETURNED) {
            ok = write_seed(run, count++, bytes, size);
            continue;
        }
        afl_state_claim(&run->state, next_random(&state), bytes, size);
        // Each hang costs seconds, and afl-fuzz will come upon the rest by itself.
        if (has_died && probe.status == 0)
            break;
        has_died = true;
    }
    // afl-fuzz needs a seed even if the unwinder survives none. This one stands for nothing.
    return ok && (count > 0 || write_seed(run, 0, (const uint8_t[]){0}, 1));
}

static bool is_over(const struct afl_run *run)
{
    const struct campaign *campaign = run->campaign;
    return deadline_has_passed(&campaign->end->search) ||
           (campaign->runs && run->state.tally->runs >= campaign->runs);
}

static void report(const struct afl_run *run)
{
    const struct campaign_status status = {.runs = run->state.tally->runs,
                                           .stops = run->state.tally->stops,
                                           .past_frame_0 = run->state.tally->past_frame_0};
    run->campaign->report(run->campaign->context, &status);
}

static bool fuzz(struct afl_run *run)
{
    bool ok = true;
    afl_harvest_look(&run->harvest, true);
    if (!is_over(run))
        afl_fleet_start(&run->fleet, run->state.path);
    while (ok && !is_over(run)) {
        report(run);
        if (afl_harvest_has_work(&run->harvest)) {
            ok = afl_harvest_next(&run->harvest, run->error);
        } else {
            usleep(TICK_MICROSECONDS);
            afl_harvest_look(&run->harvest, false);
        }
        ok = ok && afl_fleet_check(&run->fleet, run->error);
    }
    afl_fleet_stop(&run->fleet);
    return ok;
}

/** After Ctrl-C the inputs stay where they are, and the next run in this folder examines them. */
static bool finish_harvest(struct afl_run *run)
{
    afl_harvest_look(&run->harvest, false);
    bool ok = true;
    while (ok && afl_harvest_has_work(&run->harvest) && !run->campaign->end->was_interrupted) {
        ok = afl_harvest_next(&run->harvest, run->error);
        report(run);
    }
    return ok;
}

static bool run_in_folder(struct afl_run *run, struct findings_folder *folder)
{
    run->harvest =
        (struct afl_harvest){.decoder = &run->decoder, .state = &run->state, .folder = folder};
    const char *path = arena_format(&run->arena, "%s/afl", folder->path);
    bool ok = afl_state_create(&run->state, path, run->error);
    if (ok) {
        afl_harvest_drop_stale_leads(&run->harvest);
        ok = sow(run) && fuzz(run) && finish_harvest(run);
        report(run);
    }
    afl_harvest_deinit(&run->harvest);
    afl_state_close(&run->state);
    return ok;
}

bool afl_campaign(const struct campaign *campaign, struct findings_folder *folder,
                  struct error *error)
{
    struct afl_run run = {.campaign = campaign, .error = error};
    bool ok = afl_fleet_init(&run.fleet, campaign, error) &&
              afl_decoder_init(&run.decoder, campaign, error) && check_instrumented(&run) &&
              run_in_folder(&run, folder);
    afl_decoder_deinit(&run.decoder);
    afl_fleet_deinit(&run.fleet);
    arena_deinit(&run.arena);
    return ok;
}
