#include "fuzz/campaign/random_campaign.h"

#include "fuzz/campaign/batch.h"
#include "harness/run/pool.h"
#include "support/child.h"
#include "support/map.h"

#include <time.h>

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

static bool is_new(struct search *search, const struct lead *lead)
{
    if (search->folder->baseline)
        return true;
    if (lead->kind == LEAD_DEATH)
        return is_worth_examining(++search->deaths);
    return map_add_key(&search->seen, lead->suspect.signature);
}

static bool examine(struct search *search, const struct batch_result *result,
                    const struct lead *lead)
{
    struct scenario scenario;
    const struct arch *arch = generate_run(&scenario, search->campaign, lead->run)->arch;
    bool ok =
        lead->kind == LEAD_ERROR
            ? findings_folder_keep_error(search->folder, &scenario, &result->error, search->error)
            : findings_folder_add(search->folder, &scenario, arch,
                                  lead->kind == LEAD_SUSPECT ? &lead->suspect : NULL, lead->death,
                                  search->error);
    scenario_deinit(&scenario);
    return ok;
}

static void take_batch(void *context, const struct task_result *task)
{
    struct search *search = context;
    const struct batch_result *result = task->bytes;
    if (search->failed || has_found_enough(search))
        return;
    if (task->status) {
        search->failed = !child_fail(search->error, "a fuzzing process", task->status);
        return;
    }
    search->status.runs += result->status.runs;
    search->status.functions += result->status.functions;
    search->status.stops += result->status.stops;
    search->status.past_frame_0 += result->status.past_frame_0;
    for (const struct lead *lead = result->leads;
         lead < result->leads + result->lead_count && !search->failed && !has_found_enough(search);
         lead++)
        search->failed = is_new(search, lead) && !examine(search, result, lead);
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
    clock_gettime(CLOCK_MONOTONIC, &batch.start);
    while (batch.end < runs && !search.failed && !has_found_enough(&search) &&
           !campaign_must_end(campaign, batch.start)) {
        uint64_t length = batch.end + FIRST_BATCH_LENGTH;
        length = length < BATCH_LENGTH ? length : BATCH_LENGTH;
        batch.first = batch.end;
        batch.end += length < runs - batch.end ? length : runs - batch.end;
        pool_start(&pool, batch_work, &batch, NULL);
    }
    pool_drain(&pool);
    tick(&search);
    tokens_deinit(&tokens);
    map_deinit(&search.seen);
    return !search.failed;
}
