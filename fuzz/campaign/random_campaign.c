#include "fuzz/campaign/random_campaign.h"

#include "fuzz/campaign/batch.h"
#include "harness/run/pool.h"
#include "support/child.h"
#include "support/map.h"

enum {
    FIRST_BATCH_LENGTH = 8,
};

struct search {
    const struct campaign *campaign;
    struct findings_folder *folder;
    struct campaign_status status;
    /** The signatures that have been examined. */
    struct map seen;
    uint64_t deaths;
    bool failed;
    struct error *error;
};

static bool has_found_enough(const struct search *search)
{
    return search->campaign->findings && search->folder->count >= search->campaign->findings;
}

static bool is_seen(const struct search *search, const struct lead *lead)
{
    return !search->folder->baseline && lead->kind == LEAD_SUSPECT &&
           map_get(&search->seen, lead->suspect.signature);
}

static bool examine_in(struct search *search, const struct scenario *scenario,
                       const struct arch *arch, const struct lead *lead)
{
    struct findings_folder *folder = search->folder;
    if (lead->kind == LEAD_DEATH)
        return !(folder->baseline || is_worth_examining(++search->deaths)) ||
               findings_folder_add(folder, scenario, arch, NULL, lead->death, search->error);
    // Its signature stays unseen, to be examined in a program that no earlier cause fits.
    if (findings_folder_expects_repeat(folder, scenario, arch, &lead->suspect))
        return true;
    map_add_key(&search->seen, lead->suspect.signature);
    return findings_folder_add(folder, scenario, arch, &lead->suspect, 0, search->error);
}

static bool examine(struct search *search, const struct batch_result *result,
                    const struct lead *lead)
{
    struct scenario scenario;
    uint64_t unexamined = search->folder->unexamined;
    const struct arch *arch = generate_run(&scenario, search->campaign, lead->run)->arch;
    bool ok = lead->kind == LEAD_ERROR ? findings_folder_keep_error(search->folder, &scenario,
                                                                    &result->error, search->error)
                                       : examine_in(search, &scenario, arch, lead);
    scenario_deinit(&scenario);
    if (search->folder->unexamined > unexamined)
        search->status.runs_to_examine = lead->run + 1;
    return ok;
}

static bool is_over(const struct search *search)
{
    return search->failed || has_found_enough(search);
}

static bool add_regression(struct search *search, const struct batch_result *result, uint64_t run)
{
    const struct lead *lead = result->leads;
    const struct lead *end = result->leads + result->lead_count;
    while (lead < end && lead->run != run)
        lead++;
    struct scenario scenario;
    struct finding_kind kind = {VERDICT_EXACT, DIAGNOSIS_REGISTER_LOST, .blame = BLAME_UNWINDER};
    generate_run(&scenario, search->campaign, run);
    if (lead < end)
        kind = kind_of_failure(lead->kind == LEAD_SUSPECT ? &lead->suspect : NULL, lead->death);
    else
        scenario.level = LEVEL_FULL;
    bool ok = findings_folder_add_worse(search->folder, &scenario, kind, search->error);
    scenario_deinit(&scenario);
    return ok;
}

static void take_result(struct search *search, const struct batch_result *result)
{
    search->status.runs += result->status.runs;
    search->status.functions += result->status.functions;
    search->status.stops += result->status.stops;
    search->status.past_frame_0 += result->status.past_frame_0;
    struct comparison comparison = {.clearest_regression = SIZE_MAX};
    if (result->is_scored)
        comparison = ledger_add(search->campaign->ledger, &result->block);
    for (const struct lead *lead = result->leads;
         lead < result->leads + result->lead_count && !is_over(search); lead++) {
        bool is_known = result->is_scored && lead->kind != LEAD_ERROR &&
                        comparison.is_known[lead->run - result->first_run];
        search->failed = !is_known && !is_seen(search, lead) && !examine(search, result, lead);
    }
    if (!search->failed && comparison.clearest_regression != SIZE_MAX && search->folder->count == 0)
        search->failed =
            !add_regression(search, result, result->first_run + comparison.clearest_regression);
}

static void take_batch(void *context, const struct task_result *task)
{
    struct search *search = context;
    if (is_over(search))
        return;
    if (task->status)
        search->failed = !child_fail(search->error, "a fuzzing process", task->status);
    else
        take_result(search, task->bytes);
    if (is_over(search))
        campaign_end_in(search->campaign->end, 0);
}

static void tick(void *context)
{
    const struct search *search = context;
    search->campaign->report(search->campaign->context, &search->status);
}

bool random_campaign(const struct campaign *campaign, struct findings_folder *folder,
                     struct error *error)
{
    struct search search = {.campaign = campaign, .folder = folder, .error = error};
    struct tokens tokens;
    tokens_init(&tokens, campaign->settings->jobs);
    struct pool pool = {&tokens, take_batch, tick, .context = &search};
    uint64_t runs = campaign->runs ? campaign->runs : UINT64_MAX;
    // Batches start short, so that an unwinder that fails at once is reported at once.
    struct batch batch = {.campaign = campaign};
    while (batch.end < runs && !deadline_has_passed(&campaign->end->search)) {
        uint64_t length = batch.end + FIRST_BATCH_LENGTH;
        length = length < BATCH_LENGTH ? length : BATCH_LENGTH;
        batch.first = batch.end;
        batch.is_scored = campaign->ledger && batch.first < FUZZED_PROGRAM_LIMIT;
        length = batch.is_scored ? FUZZED_BLOCK_LENGTH : length;
        batch.end += length < runs - batch.end ? length : runs - batch.end;
        pool_start(&pool, batch_work, &batch, NULL);
    }
    pool_drain(&pool);
    tick(&search);
    tokens_deinit(&tokens);
    map_deinit(&search.seen);
    return !search.failed;
}
