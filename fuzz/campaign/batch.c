#include "fuzz/campaign/batch.h"

#include "harness/scenario/writer.h"
#include "support/child.h"
#include "support/file.h"
#include "support/random.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    /** A walker that hangs this often in a batch has shown what it has to show. */
    HANG_LIMIT = 2,
};

/** More than any program that the unwinder survives can have. */
static const uint64_t shortfall_of_death = 999999999999;

/** Shared with the process that tries the runs. */
struct batch_progress {
    struct pulse pulse;
    uint64_t run;
    struct trial trial;
    struct batch_result result;
};

const struct fuzz_rules *generate_run(struct scenario *scenario, const struct campaign *campaign,
                                      uint64_t run)
{
    const struct fuzz_rules *rules = &campaign->rules[run % campaign->rule_count];
    generate_at_random(scenario, mix_bits(campaign->seed) ^ run, rules);
    if (rules->mode == MODE_INTACT && campaign->level != LEVEL_COUNT)
        scenario->level = campaign->level;
    return rules;
}

static void add_lead(const struct campaign *campaign, struct batch_result *result, struct lead lead)
{
    bool keeps_all = lead.kind == LEAD_DEATH || campaign->settings->has_baseline;
    for (size_t i = 0; i < result->lead_count && !keeps_all; i++)
        if (result->leads[i].kind == lead.kind &&
            result->leads[i].suspect.signature == lead.suspect.signature)
            return;
    result->leads[result->lead_count] = lead;
    result->lead_count++;
}

static void take_results(const struct campaign *campaign, struct batch_progress *progress)
{
    struct trial *trial = &progress->trial;
    struct batch_result *result = &progress->result;
    result->status.stops += trial->counts.stops;
    result->status.past_frame_0 += trial->counts.past_frame_0;
    for (size_t i = 0; i < trial->suspect_count; i++)
        add_lead(campaign, result,
                 (struct lead){progress->run, LEAD_SUSPECT, .suspect = trial->suspects[i]});
    trial_clear_results(trial);
}

static void score_run(const struct batch *batch, struct batch_progress *progress,
                      uint64_t shortfall)
{
    if (!batch->is_scored)
        return;
    struct fuzzed_block *block = &progress->result.block;
    block->count = progress->run - batch->first + 1;
    block->shortfalls[block->count - 1] = shortfall;
}

static void try_run(const struct batch *batch, struct batch_progress *progress)
{
    const struct campaign *campaign = batch->campaign;
    struct batch_result *result = &progress->result;
    struct scenario scenario;
    struct error error;
    pulse_allow(&progress->pulse, SET_UP_MICROSECONDS);
    const struct fuzz_rules *rules = generate_run(&scenario, campaign, progress->run);
    result->status.runs++;
    result->status.functions += scenario.program.function_count;
    if (!trial_run(&progress->trial, &scenario, rules->arch, &error)) {
        if (!result->error.message[0])
            result->error = error;
        add_lead(campaign, result, (struct lead){.run = progress->run, .kind = LEAD_ERROR});
    }
    score_run(batch, progress, progress->trial.shortfall);
    take_results(campaign, progress);
    scenario_deinit(&scenario);
}

static void try_runs(const struct batch *batch, struct batch_progress *progress)
{
    child_isolate(false);
    if (!trial_init(&progress->trial, batch->campaign->settings, &progress->result.error))
        _exit(EXIT_FAILURE);
    progress->trial.pulse = &progress->pulse;
    progress->trial.counts_losses = batch->is_scored;
    for (; progress->run < batch->end; progress->run++)
        try_run(batch, progress);
    trial_deinit(&progress->trial);
}

/** Another version of truestack may build other code from the same scenario. */
static uint64_t mix_program(uint64_t hash, const struct campaign *campaign, uint64_t run)
{
    struct scenario scenario;
    struct loaded_scenario loaded;
    struct text yaml = {0};
    struct error ignored;
    const struct arch *arch = generate_run(&scenario, campaign, run)->arch;
    scenario_write(&yaml, &scenario, &ignored);
    hash = mix_text(hash, yaml.bytes, yaml.length);
    bool is_built = loaded_scenario_init(&loaded, &scenario, arch, campaign->settings, &ignored);
    for (size_t i = 0; is_built && i < loaded.image.module_count; i++) {
        const struct module *module = &loaded.image.modules[i];
        hash = mix_text(hash, (const char *)module->file, module->file_size);
    }
    loaded_scenario_deinit(&loaded);
    text_deinit(&yaml);
    scenario_deinit(&scenario);
    return hash;
}

/** Of the whole block, however many of its programs are tried. */
static uint64_t hash_block(const struct campaign *campaign, uint64_t first)
{
    uint64_t hash = 0;
    for (uint64_t run = first; run < first + FUZZED_BLOCK_LENGTH; run++)
        hash = mix_program(hash, campaign, run);
    return hash;
}

bool batch_work(void *argument, int output)
{
    const struct batch *batch = argument;
    struct batch_progress *progress = shared_allocate(sizeof *progress);
    struct batch_result *result = &progress->result;
    size_t hangs = 0;
    result->first_run = batch->first;
    result->is_scored = batch->is_scored;
    if (batch->is_scored)
        result->block.hash = hash_block(batch->campaign, batch->first);
    progress->pulse.deadline = &batch->campaign->end->search;
    for (progress->run = batch->first; progress->run < batch->end && hangs < HANG_LIMIT;) {
        int status = 0;
        pulse_allow(&progress->pulse, SET_UP_MICROSECONDS);
        pid_t pid = child_fork();
        if (pid == 0) {
            try_runs(batch, progress);
            _exit(EXIT_SUCCESS);
        }
        bool was_killed = !watchdog_wait(pid, &progress->pulse, &status);
        if (was_killed && deadline_has_passed(progress->pulse.deadline)) {
            trial_drop_idle_suspects(&progress->trial);
            take_results(batch->campaign, progress);
            break;
        }
        hangs += was_killed;
        if (progress->run == batch->end)
            break;
        score_run(batch, progress, shortfall_of_death);
        add_lead(batch->campaign, result,
                 (struct lead){.run = progress->run++, .kind = LEAD_DEATH, .death = status});
    }
    bool ok = write_fully(output, result,
                          offsetof(struct batch_result, leads) +
                              result->lead_count * sizeof *result->leads);
    shared_free(progress, sizeof *progress);
    return ok;
}
