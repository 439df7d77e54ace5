#include "harness/run/answer_set.h"

#include "harness/explain/side_by_side.h"
#include "harness/judge/walk_result.h"

#include <stdlib.h>

void answer_set_deinit(struct answer_set *answers)
{
    for (size_t i = 0; i < answers->workers.count; i++)
        worker_deinit(&answers->workers.items[i]);
    free(answers->workers.items);
}

bool answer_set_is_possible(const struct loaded_scenario *loaded)
{
    const struct damage_plan *plan = &loaded->damage;
    for (size_t i = 0; i < plan->count; i++)
        if (plan->edits[i].kind == EDIT_CUT_EVERYWHERE ||
            plan->edits[i].kind == EDIT_FAIL_EACH_READ)
            return false;
    return true;
}

bool answer_set_ask(struct answer_set *answers, const struct unwinder *unwinder,
                    const size_t *steps, size_t count, struct error *error)
{
    struct worker worker;
    size_t done = 0;
    worker_init(&worker, unwinder, &answers->loaded->view, &answers->loaded->damage,
                answers->trace);
    worker.keep_output = answers->keep_output;
    worker.in_foreground = answers->in_foreground;
    if (!worker_walk(&worker, steps, count, &answers->listener, &done, error) ||
        !(done == count || FAIL(error, "%s died or hung too often", unwinder->label))) {
        worker_deinit(&worker);
        return false;
    }
    *VECTOR_ADD(&answers->workers) = worker;
    return true;
}

/** What a column's input points to. */
struct column_state {
    struct stop stop;
    struct truth spare;
};

void answer_set_describe(struct text *text, const struct answer_set *answers, size_t step,
                         size_t first, size_t end, uint64_t anchor)
{
    static const struct declaration plain = {.reports = TRUESTACK_REPORTS_SP};
    struct loaded_scenario *loaded = answers->loaded;
    size_t count = answers->workers.count;
    struct column_state *states = allocate(count, sizeof *states);
    struct column *columns = allocate(count, sizeof *columns);
    for (size_t i = 0; i < count; i++) {
        const struct worker *worker = &answers->workers.items[i];
        struct stop *stop = &states[i].stop;
        stop->truth.hides_trampolines =
            worker->unwinder->declares.habits & TRUESTACK_HIDES_TRAMPOLINES;
        stop_prepare(stop, answers->trace, step, &loaded->damage, 0);
        struct judge_input given =
            judge_input_of(&loaded->code_index, worker->unwinder, stop, worker->answer);
        struct walk_result judged;
        judge_walk(&judged, &given, LEVEL_SAFE, &states[i].spare);
        columns[i] = (struct column){worker->unwinder->label, judged.input, judged.judgement};
    }

    struct stop whole = {0};
    stop_prepare(&whole, answers->trace, step, &loaded->damage, 0);
    struct judge_input truth = {&loaded->code_index, &plain, &whole.snapshot, &whole.truth,
                                .answer = NULL};
    list_side_by_side(text, &truth, columns, count, first, end,
                      anchor ? anchor : snapshot_sp(&whole.snapshot));
    truth_deinit(&whole.truth);
    for (size_t i = 0; i < count; i++) {
        truth_deinit(&states[i].stop.truth);
        truth_deinit(&states[i].spare);
    }
    free(columns);
    free(states);
}
