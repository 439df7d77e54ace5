#include "harness/run/lineup.h"

#include "harness/judge/ruling.h"
#include "harness/report/side_by_side.h"

#include <stdlib.h>

void lineup_deinit(struct lineup *lineup)
{
    for (size_t i = 0; i < lineup->workers.count; i++)
        worker_deinit(&lineup->workers.items[i]);
    free(lineup->workers.items);
}

bool lineup_is_possible(const struct subject *subject)
{
    const struct damage_plan *plan = &subject->damage;
    for (size_t i = 0; i < plan->count; i++)
        if (plan->edits[i].kind == EDIT_CUT_EVERYWHERE ||
            plan->edits[i].kind == EDIT_FAIL_EACH_READ)
            return false;
    return true;
}

bool lineup_ask(struct lineup *lineup, const struct unwinder *unwinder, const size_t *steps,
                size_t count, struct error *error)
{
    struct worker worker;
    size_t done = 0;
    worker_init(&worker, unwinder, &lineup->subject->view, &lineup->subject->damage, lineup->trace);
    worker.keep_output = lineup->keep_output;
    worker.in_foreground = lineup->in_foreground;
    if (!worker_walk(&worker, steps, count, &lineup->listener, &done, error)) {
        worker_deinit(&worker);
        return false;
    }
    *VECTOR_ADD(&lineup->workers) = worker;
    return true;
}

/** What a column's hearing points to. */
struct seat {
    struct stop stop;
    struct truth spare;
};

void lineup_describe(struct text *text, const struct lineup *lineup, size_t step, size_t first,
                     size_t end)
{
    static const struct declaration plain = {.reports = TRUESTACK_REPORTS_SP};
    struct subject *subject = lineup->subject;
    size_t count = lineup->workers.count;
    struct seat *seats = allocate(count, sizeof *seats);
    struct column *columns = allocate(count, sizeof *columns);
    for (size_t i = 0; i < count; i++) {
        const struct worker *worker = &lineup->workers.items[i];
        struct stop *stop = &seats[i].stop;
        stop->truth.hides_trampolines =
            worker->unwinder->declares.habits & TRUESTACK_HIDES_TRAMPOLINES;
        stop_prepare(stop, lineup->trace, step, &subject->damage, 0);
        struct hearing given = hearing_of(&subject->atlas, worker->unwinder, stop, worker->answer);
        struct ruling ruling;
        rule(&ruling, &given, LEVEL_SAFE, &seats[i].spare);
        columns[i] = (struct column){worker->unwinder->label, ruling.hearing, ruling.judgement};
    }

    struct stop whole = {0};
    stop_prepare(&whole, lineup->trace, step, &subject->damage, 0);
    struct hearing truth = {&subject->atlas, &plain, &whole.snapshot, &whole.truth, .answer = NULL};
    list_side_by_side(text, &truth, columns, count, first, end);
    truth_deinit(&whole.truth);
    for (size_t i = 0; i < count; i++) {
        truth_deinit(&seats[i].stop.truth);
        truth_deinit(&seats[i].spare);
    }
    free(columns);
    free(seats);
}
