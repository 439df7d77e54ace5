/* Moves that remove functions. What a removed function called, its callers call instead. */
#include "emulated/synth/call_graph.h"
#include "fuzz/reduce/candidate.h"

#include <stdlib.h>
#include <string.h>

enum {
    /** Shared callees could otherwise multiply without bound. */
    INHERITED_ACTION_LIMIT = 32
};

struct pruning {
    struct candidate *candidate;
    struct program *program;
    struct call_graph graph;
    bool *is_gone;
    /** For each function that goes, what takes the place of a call to it. */
    struct actions *legacies;
};

static bool pruning_init(struct pruning *pruning, struct candidate *candidate)
{
    struct program *program = &candidate->scenario.program;
    size_t count = program->function_count;
    *pruning = (struct pruning){
        .candidate = candidate,
        .program = program,
        .is_gone = arena_allocate(candidate->arena, count, sizeof *pruning->is_gone),
        .legacies = arena_allocate(candidate->arena, count, sizeof *pruning->legacies),
    };
    struct error error;
    return count > 0 && call_graph_build(&pruning->graph, program, candidate->arena, &error);
}

static size_t index_of(const struct pruning *pruning, struct name name)
{
    size_t index = 0;
    call_graph_find(&pruning->graph, name.text, &index);
    return index;
}

static struct actions inherit(const struct pruning *pruning, struct actions own)
{
    VECTOR(struct action) all = {0};
    for (size_t i = 0; i < own.count; i++) {
        struct actions part = {&own.items[i], 1};
        if (own.items[i].kind == ACTION_CALL &&
            pruning->is_gone[index_of(pruning, part.items->name)])
            part = pruning->legacies[index_of(pruning, part.items->name)];
        for (size_t j = 0; j < part.count; j++)
            *VECTOR_ADD(&all) = part.items[j];
    }
    struct actions result = {NULL, all.count};
    if (all.count > 0)
        result.items =
            arena_copy(pruning->candidate->arena, all.items, all.count * sizeof *all.items);
    free(all.items);
    return result;
}

static void bypass_callees(struct pruning *pruning, size_t index)
{
    struct function *function = &pruning->candidate->functions[index];
    struct name *ending =
        function->tail_call.text ? &function->tail_call : &function->noreturn_call;
    struct actions actions = actions_of(pruning->candidate, function, 1);
    bool loses_ending =
        ending->text && (pruning->is_gone[index] || pruning->is_gone[index_of(pruning, *ending)]);
    bool ending_has_heir = loses_ending && pruning->legacies[index_of(pruning, *ending)].count > 0;
    if (loses_ending) {
        actions.items[actions.count++] = (struct action){ACTION_CALL, *ending};
        ending->text = NULL;
    }
    actions = inherit(pruning, actions);
    if (pruning->is_gone[index]) {
        if (actions.count > INHERITED_ACTION_LIMIT)
            actions.count = INHERITED_ACTION_LIMIT;
        pruning->legacies[index] = actions;
        return;
    }
    if (ending_has_heir && actions.count > 0 &&
        actions.items[actions.count - 1].kind == ACTION_CALL)
        *ending = actions.items[--actions.count].name;
    set_actions(pruning->candidate, function, actions);
}

/** The first function that stays, of `index` and those that it calls; else SIZE_MAX. */
static size_t first_survivor(const struct pruning *pruning, size_t index)
{
    if (!pruning->is_gone[index])
        return index;
    const struct actions *legacy = &pruning->legacies[index];
    for (size_t i = 0; i < legacy->count; i++)
        if (legacy->items[i].kind == ACTION_CALL)
            return index_of(pruning, legacy->items[i].name);
    return SIZE_MAX;
}

/** A stop in a function that goes moves to its caller, or else to its first callee. */
static const char **choose_heirs(const struct pruning *pruning, const struct function *functions,
                                 size_t entry)
{
    size_t count = pruning->program->function_count;
    const char **heirs = arena_allocate(pruning->candidate->arena, count, sizeof *heirs);
    for (size_t rank = count; rank-- > 0;) {
        size_t i = pruning->graph.callees_first[rank];
        size_t survivor = first_survivor(pruning, i);
        if (survivor == i || !heirs[i])
            heirs[i] = functions[survivor == SIZE_MAX ? entry : survivor].name.text;
        for (size_t call = 0; call < callee_count(&functions[i]); call++)
            heirs[pruning->graph.callees[i][call]] = heirs[i];
    }
    return heirs;
}

/** `entry`, or the first that stays of its callees, becomes the first function. */
static void prune(struct pruning *pruning, size_t entry)
{
    struct candidate *candidate = pruning->candidate;
    size_t count = pruning->program->function_count;
    struct function *original =
        arena_copy(candidate->arena, candidate->functions, count * sizeof *original);
    for (size_t rank = 0; rank < count; rank++)
        bypass_callees(pruning, pruning->graph.callees_first[rank]);
    entry = first_survivor(pruning, entry);
    if (entry == SIZE_MAX) {
        memcpy(candidate->functions, original, count * sizeof *original);
        return;
    }
    redirect_references(candidate, choose_heirs(pruning, original, entry), pruning->is_gone);
    memcpy(original, candidate->functions, count * sizeof *original);
    size_t kept = 0;
    candidate->functions[kept++] = original[entry];
    for (size_t i = 0; i < count; i++)
        if (i != entry && !pruning->is_gone[i])
            candidate->functions[kept++] = original[i];
    pruning->program->function_count = kept;
}

static void keep_named(struct pruning *pruning, const char *text)
{
    size_t index = function_in(pruning->program, text);
    if (index != SIZE_MAX)
        pruning->is_gone[index] = false;
}

bool keep_only_suspects(struct candidate *candidate, size_t n)
{
    enum {
        THE_CULPRIT,
        AND_THE_STOPS,
        AND_THE_FIRST,
    };
    struct pruning pruning;
    if (n > AND_THE_FIRST || !pruning_init(&pruning, candidate))
        return false;
    const struct probe_result *probed = candidate->probed;
    const struct signal_specs *signals = &candidate->scenario.signals;
    for (size_t i = 0; i < pruning.program->function_count; i++)
        pruning.is_gone[i] = i > 0 || n < AND_THE_FIRST;
    keep_named(&pruning, probed->culprit);
    for (size_t i = 0; n >= AND_THE_STOPS && i < probed->replay_count; i++)
        keep_named(&pruning, probed->stops[i]);
    for (size_t i = 0; i < signals->count; i++)
        keep_named(&pruning, signals->items[i].handler.text);
    prune(&pruning, 0);
    return true;
}

/** Whatever assembly text names is taken to be reached. */
static void mark_unreachable(struct pruning *pruning, size_t entry)
{
    const struct program *program = pruning->program;
    const struct signal_specs *signals = &pruning->candidate->scenario.signals;
    for (size_t i = 0; i < program->function_count; i++)
        pruning->is_gone[i] = i != entry;
    for (size_t i = 0; i < signals->count; i++)
        keep_named(pruning, signals->items[i].handler.text);
    for (size_t i = 0; i < program->function_count; i++)
        for (size_t j = 0; program->functions[i].assembly.count && j < program->function_count; j++)
            if (assembly_mentions(&program->functions[i], program->functions[j].name.text))
                pruning->is_gone[j] = false;
    for (size_t rank = program->function_count; rank-- > 0;) {
        size_t i = pruning->graph.callees_first[rank];
        for (size_t call = 0; !pruning->is_gone[i] && call < callee_count(&program->functions[i]);
             call++)
            pruning->is_gone[pruning->graph.callees[i][call]] = false;
    }
}

bool drop_unreachable(struct candidate *candidate, size_t n)
{
    struct pruning pruning;
    if (n > 0 || !pruning_init(&pruning, candidate))
        return false;
    mark_unreachable(&pruning, 0);
    prune(&pruning, 0);
    return true;
}

/** Without the signals, so that a handler can be the start. */
bool start_from_function(struct candidate *candidate, size_t n)
{
    struct pruning pruning;
    if (n + 1 >= candidate->scenario.program.function_count || !pruning_init(&pruning, candidate))
        return false;
    candidate->scenario.signals = (struct signal_specs){0};
    mark_unreachable(&pruning, n + 1);
    prune(&pruning, n + 1);
    return true;
}

bool drop_functions(struct candidate *candidate, size_t n)
{
    struct pruning pruning;
    struct range range;
    if (!nth_range(candidate->scenario.program.function_count, &n, &range) ||
        !pruning_init(&pruning, candidate))
        return false;
    for (size_t i = range.start; i < range.end; i++)
        pruning.is_gone[i] = true;
    prune(&pruning, 0);
    return true;
}

bool drop_call(struct candidate *candidate, size_t n)
{
    for (size_t i = 0; i < candidate->scenario.program.function_count; i++) {
        struct actions actions = actions_of(candidate, &candidate->functions[i], 0);
        struct range range;
        if (!nth_range(actions.count, &n, &range))
            continue;
        for (size_t j = range.start; j < range.end; j++)
            actions.items[j].name.text = NULL;
        set_actions(candidate, &candidate->functions[i], actions);
        return true;
    }
    return false;
}
