/*
 * Moves that change the stops. While code changes, stops are wide, or at least named by what they
 * mean, because an offset would not last. They are narrowed to an instruction at the end.
 */
#include "fuzz/reduce/sketch.h"

/** From the narrowest. */
static const char *const suffixes[] = {".body@1", "@1", ".body", ""};

static const struct stop_spec *part_of_function(struct sketch *sketch, size_t index, size_t suffix)
{
    return stop_from_text(
        sketch,
        arena_format(sketch->arena, "%s%s", sketch->functions[index].name.text, suffixes[suffix]));
}

bool widen_stops(struct sketch *sketch, size_t n)
{
    struct scenario *scenario = &sketch->scenario;
    if (n > scenario->signals.count)
        return false;
    if (n == 0) {
        scenario->stop_count = 0;
    } else {
        scenario->signals.items[n - 1].at = stop_from_text(sketch, "every");
        scenario->signals.items[n - 1].at_count = 1;
    }
    return true;
}

bool narrow_to_function(struct sketch *sketch, size_t n)
{
    const struct sighting *sighting = sketch->sighting;
    size_t index = sighting->replay_count == 1
                       ? function_in(&sketch->scenario.program, sighting->stops[0])
                       : SIZE_MAX;
    if (index == SIZE_MAX || n >= COUNT_OF(suffixes))
        return false;
    sketch->scenario.stops = part_of_function(sketch, index, n);
    sketch->scenario.stop_count = 1;
    return true;
}

/** Changes the first signal that lands everywhere. */
bool narrow_landing(struct sketch *sketch, size_t n)
{
    struct signal_specs *signals = &sketch->scenario.signals;
    size_t count = sketch->scenario.program.function_count;
    for (struct signal_spec *signal = signals->items; signal < signals->items + signals->count;
         signal++) {
        if (signal->at->kind != STOP_EVERY)
            continue;
        if (n < count * COUNT_OF(suffixes)) {
            signal->at = part_of_function(sketch, n % count, n / count);
            signal->at_count = 1;
            return true;
        }
        n -= count * COUNT_OF(suffixes);
    }
    return false;
}

bool narrow_to_replay(struct sketch *sketch, size_t n)
{
    const struct sighting *sighting = sketch->sighting;
    if (n > 0 || sighting->replay_count == 0 || (sighting->stop_count == 1 && !sighting->was_cut))
        return false;
    struct stop_spec *stops = arena_allocate(sketch->arena, sighting->replay_count, sizeof *stops);
    for (size_t i = 0; i < sighting->replay_count; i++)
        stops[i].text = sighting->stops[i];
    sketch->scenario.stops = stops;
    sketch->scenario.stop_count = sighting->replay_count;
    return true;
}
