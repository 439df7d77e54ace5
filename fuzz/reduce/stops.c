/*
 * Moves that change the stops. While code changes, stops are wide, or at least named by what they
 * mean, because an offset would not last. They are narrowed to an instruction at the end.
 */
#include "fuzz/reduce/candidate.h"

/** From the narrowest. */
static const char *const suffixes[] = {".body@1", "@1", ".body", ""};

static const struct stop_spec *part_of_function(struct candidate *candidate, size_t index,
                                                size_t suffix)
{
    return stop_from_text(candidate,
                          arena_format(candidate->arena, "%s%s",
                                       candidate->functions[index].name.text, suffixes[suffix]));
}

bool widen_stops(struct candidate *candidate, size_t n)
{
    struct scenario *scenario = &candidate->scenario;
    if (n > scenario->signals.count)
        return false;
    if (n == 0) {
        scenario->stop_count = 0;
    } else {
        scenario->signals.items[n - 1].at = stop_from_text(candidate, "every");
        scenario->signals.items[n - 1].at_count = 1;
    }
    return true;
}

bool narrow_to_function(struct candidate *candidate, size_t n)
{
    const struct probe_result *probed = candidate->probed;
    size_t index = probed->replay_count == 1
                       ? function_in(&candidate->scenario.program, probed->stops[0])
                       : SIZE_MAX;
    if (index == SIZE_MAX || n >= COUNT_OF(suffixes))
        return false;
    candidate->scenario.stops = part_of_function(candidate, index, n);
    candidate->scenario.stop_count = 1;
    return true;
}

/** Changes the first signal that lands everywhere. */
bool narrow_landing(struct candidate *candidate, size_t n)
{
    struct signal_specs *signals = &candidate->scenario.signals;
    size_t count = candidate->scenario.program.function_count;
    for (struct signal_spec *signal = signals->items; signal < signals->items + signals->count;
         signal++) {
        if (signal->at->kind != STOP_EVERY)
            continue;
        if (n < count * COUNT_OF(suffixes)) {
            signal->at = part_of_function(candidate, n % count, n / count);
            signal->at_count = 1;
            return true;
        }
        n -= count * COUNT_OF(suffixes);
    }
    return false;
}

bool stop_at_replay(struct candidate *candidate)
{
    const struct probe_result *probed = candidate->probed;
    if (probed->replay_count == 0)
        return false;
    struct stop_spec *stops = arena_allocate(candidate->arena, probed->replay_count, sizeof *stops);
    for (size_t i = 0; i < probed->replay_count; i++)
        stops[i].text = probed->stops[i];
    candidate->scenario.stops = stops;
    candidate->scenario.stop_count = probed->replay_count;
    return true;
}

bool narrow_to_replay(struct candidate *candidate, size_t n)
{
    const struct probe_result *probed = candidate->probed;
    return n == 0 && (probed->stop_count > 1 || probed->was_cut) && stop_at_replay(candidate);
}
