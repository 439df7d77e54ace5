#include "harness/host/stop.h"

#include "harness/damage/pages.h"

void stop_prepare(struct stop *stop, struct trace *trace, size_t step,
                  const struct damage_plan *plan, uint64_t variant)
{
    trace_seek(trace, step, &stop->snapshot);
    truth_collect(&stop->truth, &stop->snapshot, CHAIN_OF_CALLS);
    stop->damage = plan->count ? &stop->room : NULL;
    if (plan->count) {
        damage_plan_apply(plan, &stop->snapshot, &stop->truth, &stop->room);
        damage_choose_variant(&stop->room, variant);
        if (stop->hides_whole_pages)
            damage_widen_to_pages(&stop->room, &stop->snapshot);
    }
}
