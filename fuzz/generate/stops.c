/* Where signals land and where the stops are, within a budget of walks. */
#include "emulated/synth/frames.h"
#include "emulated/synth/runtime.h"
#include "fuzz/generate/draft.h"

#include <stdlib.h>

enum {
    /** Signals land less widely where they would make more stops than about this. */
    STOP_BUDGET = 2000,
    /** Rough counts of instructions. */
    FRAME_COST = 16,
    SAVE_COST = 4,
    PROBE_COST = 4,
};

size_t draft_plan_signals(struct draft *draft)
{
    const struct genes *genes = &draft->genes;
    struct member caller = {.genes = genes->functions, .must_call = true};
    draft->overflows = one_in(64, genes->overflow) && rules_allow(draft->rules, "recurse") &&
                       shape_choose(draft, &caller);
    if (!rules_allow(draft->rules, "signal"))
        return 0;
    size_t count = (size_t)one_in(7, genes->signal_count) + one_in(32, genes->signal_count) +
                   one_in(128, genes->signal_count);
    return count == 0 && draft->overflows ? genes->overflow % 2 : count;
}

static const struct stop_spec *make_stop(struct draft *draft, const struct member *member,
                                         const char *suffix)
{
    struct stop_spec *spec = arena_allocate(draft->arena, 1, sizeof *spec);
    const char *text =
        arena_format(draft->arena, "%s%s", member ? member->function.name.text : "", suffix);
    struct error error;
    if (!stop_spec_parse(spec, draft->arena, text, (struct place){0}, &error))
        abort();
    return spec;
}

/** About how many of its instructions run, in one run of its tree. */
static uint64_t member_cost(const struct member *member)
{
    const struct function *function = &member->function;
    return (uint64_t)member->visits * (function->recurse + 1) *
           (FRAME_COST + function->save_count * SAVE_COST +
            function->size / PROBE_INTERVAL * PROBE_COST);
}

static uint64_t tree_cost(const struct draft *draft, size_t tree)
{
    uint64_t cost = 0;
    for (size_t i = 0; i < draft->count; i++)
        cost += draft->members[i].tree == tree ? member_cost(&draft->members[i]) : 0;
    return cost;
}

static bool may_skip_start(const struct member *member)
{
    return member->function.managed && member->function.managed->has_second_entry;
}

/** `*stops` is multiplied by about how often the signal lands. */
static const struct stop_spec *choose_landing(struct draft *draft, size_t tree, uint64_t *stops)
{
    const struct signal_genes *genes = &draft->genes.signals[tree];
    if (tree == 0 && draft->overflows)
        return make_stop(draft, NULL, "fault");
    const struct member *member = draft_pick_reached(draft, tree, genes->function);
    if (draft->rules->mode != MODE_INTACT)
        return make_stop(draft, member, ".body@1");

    bool is_everywhere = one_in(2 * draft->repeat_odds, genes->landing);
    uint64_t landings = is_everywhere ? tree_cost(draft, tree) : member_cost(member);
    if (!one_in(1 + draft->repeat_odds / 4, genes->landing) || *stops * landings > STOP_BUDGET)
        return make_stop(draft, member,
                         genes->landing % 2 || may_skip_start(member) ? ".body@1" : "@1");
    *stops *= landings;
    if (is_everywhere)
        return make_stop(draft, NULL, tree == 0 && genes->landing % 4 == 0 ? "calls" : "every");
    return make_stop(draft, member, genes->landing % 4 == 0 ? ".body" : "");
}

/** Coming back to an alternate stack from elsewhere would overwrite the frames that are on it. */
static enum signal_stack choose_stack(const struct draft *draft, size_t index)
{
    const struct signal_spec *earlier = draft->scenario->signals.items;
    uint8_t gene = draft->genes.signals[index].stack;
    enum signal_stack stack = gene % 2 ? SIGNAL_STACK_ABOVE : SIGNAL_STACK_BELOW;
    if (index == 0 && draft->overflows)
        return stack;
    for (size_t i = 0; i < index; i++)
        if (earlier[i].stack == stack && (i + 1 < index || draft->scenario->program.stack_count))
            return SIGNAL_STACK_SAME;
    return one_in(6, gene) ? stack : SIGNAL_STACK_SAME;
}

static void add_signals(struct draft *draft)
{
    struct scenario *scenario = draft->scenario;
    struct signal_specs *signals = &scenario->signals;
    struct name *handlers = arena_allocate(draft->arena, draft->handler_count, sizeof *handlers);
    uint64_t stops = tree_cost(draft, draft->handler_count);
    for (size_t i = 0; i < draft->handler_count; i++) {
        handlers[i] = draft->roots[i + 1]->function.name;
        signals->items[i] = (struct signal_spec){.at = choose_landing(draft, i, &stops),
                                                 .at_count = 1,
                                                 .handler = handlers[i],
                                                 .stack = choose_stack(draft, i)};
    }
    signals->count = draft->handler_count;
    signals->walks_from_context = one_in(6, draft->genes.walk_from);
    if (one_in(6, draft->genes.trampoline) && rules_allow(draft->rules, "no_unwind_info"))
        signals->trampoline = TRAMPOLINE_NONE;
    scenario->program.handlers = handlers;
    scenario->program.handler_count = draft->handler_count;
}

/** The body of one function or, if that runs many times, the start of its innermost frame's. */
static const struct stop_spec *choose_few_stops(struct draft *draft)
{
    struct member *member = draft_pick_reached(draft, draft->handler_count, draft->genes.focus);
    unsigned frames = member->function.recurse + 1;
    return make_stop(draft, member,
                     member->visits * frames == 1 ? ".body"
                                                  : arena_format(draft->arena, ".body@%u", frames));
}

void draft_choose_stops(struct draft *draft)
{
    struct scenario *scenario = draft->scenario;
    if (draft->handler_count)
        add_signals(draft);
    if (draft->overflows && !draft->handler_count)
        scenario->stops = make_stop(draft, NULL, "fault");
    else if (draft->deepest)
        scenario->stops = make_stop(draft, draft->deepest, "@1");
    else if (draft->rules->mode != MODE_INTACT)
        scenario->stops = choose_few_stops(draft);
    scenario->stop_count = scenario->stops != NULL;
}
