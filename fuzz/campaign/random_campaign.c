#include "fuzz/campaign/random_campaign.h"

#include "fuzz/campaign/batch.h"
#include "harness/run/pool.h"
#include "support/child.h"
#include "support/map.h"

#include <time.h>

enum {
    FIRST_BATCH_LENGTH = 8,
};

struct hunt {
    const struct campaign *campaign;
    struct findings_folder *folder;
    struct campaign_status status;
    /** The signatures that have been examined. */
    struct map seen;
    uint64_t deaths;
    bool failed;
    struct error *error;
};

static bool has_found_enough(const struct hunt *hunt)
{
    return hunt->campaign->findings && hunt->folder->count >= hunt->campaign->findings;
}

static bool is_new(struct hunt *hunt, const struct lead *lead)
{
    if (hunt->folder->baseline)
        return true;
    if (lead->kind == LEAD_DEATH)
        return is_worth_examining(++hunt->deaths);
    return map_add_key(&hunt->seen, lead->suspect.signature);
}

static bool examine(struct hunt *hunt, const struct batch_result *result, const struct lead *lead)
{
    struct scenario scenario;
    const struct arch *arch = generate_run(&scenario, hunt->campaign, lead->run)->arch;
    bool ok = lead->kind == LEAD_ERROR
                  ? findings_folder_keep_error(hunt->folder, &scenario, &result->error, hunt->error)
                  : findings_folder_add(hunt->folder, &scenario, arch,
                                        lead->kind == LEAD_SUSPECT ? &lead->suspect : NULL,
                                        lead->death, hunt->error);
    scenario_deinit(&scenario);
    return ok;
}

static void take_batch(void *context, const struct task_result *task)
{
    struct hunt *hunt = context;
    const struct batch_result *result = task->bytes;
    if (hunt->failed || has_found_enough(hunt))
        return;
    if (task->status) {
        hunt->failed = !child_fail(hunt->error, "a fuzzing process", task->status);
        return;
    }
    hunt->status.runs += result->status.runs;
    hunt->status.functions += result->status.functions;
    hunt->status.stops += result->status.stops;
    hunt->status.past_frame_0 += result->status.past_frame_0;
    for (const struct lead *lead = result->leads;
         lead < result->leads + result->lead_count && !hunt->failed && !has_found_enough(hunt);
         lead++)
        hunt->failed = is_new(hunt, lead) && !examine(hunt, result, lead);
}

static void tick(void *context)
{
    const struct hunt *hunt = context;
    hunt->campaign->report(hunt->campaign->context, &hunt->status);
}

bool random_campaign(const struct campaign *campaign, struct findings_folder *folder,
                     struct error *error)
{
    struct hunt hunt = {.campaign = campaign, .folder = folder, .error = error};
    struct tokens tokens;
    tokens_init(&tokens, campaign->settings->jobs);
    struct pool pool = {&tokens, take_batch, tick, .context = &hunt};
    uint64_t runs = campaign->runs ? campaign->runs : UINT64_MAX;
    // Batches start short, so that an unwinder that fails at once is reported at once.
    struct batch batch = {.campaign = campaign};
    clock_gettime(CLOCK_MONOTONIC, &batch.start);
    while (batch.end < runs && !hunt.failed && !has_found_enough(&hunt) &&
           !campaign_must_end(campaign, batch.start)) {
        uint64_t length = batch.end + FIRST_BATCH_LENGTH;
        length = length < BATCH_LENGTH ? length : BATCH_LENGTH;
        batch.first = batch.end;
        batch.end += length < runs - batch.end ? length : runs - batch.end;
        pool_start(&pool, batch_work, &batch, NULL);
    }
    pool_drain(&pool);
    tick(&hunt);
    tokens_deinit(&tokens);
    map_deinit(&hunt.seen);
    return !hunt.failed;
}
