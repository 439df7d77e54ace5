#include "harness/host/worker.h"

#include "harness/host/mapped.h"
#include "support/child.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Times are in microseconds.
enum {
    OPENING_TIME = 10000000,
    WALK_TIME = 1000000,
    /** After one hang the next are caught sooner, unless sound walks were seen to be slow. */
    SUSPECT_WALK_TIME = 15000,
    SUSPECT_MARGIN = 10,
    TIME_PER_FRAME = 200,
    MODULE_BYTES_PER_MICROSECOND = 20,

    DEATHS_IN_A_ROW_LIMIT = 1000,
    HANG_LIMIT = 200,
    /** Guest code is slow, and a limit on its instructions comes first. */
    GUEST_SLOWNESS = 200,
};

enum phase {
    PHASE_OPENING,
    PHASE_REFUSED,
    PHASE_LOADING,
    PHASE_WALKING,
    PHASE_CLOSING,
    PHASE_DONE,
};

/** Shared with the worker. */
struct worker_progress {
    struct pulse pulse;
    enum phase phase;
    /** The walk that is under way. */
    size_t ordinal;
    uint64_t variant;
    /** The error is of a walk that read what was dropped from a core. */
    bool lacks_something;
    struct error error;
};

struct series {
    const size_t *steps;
    size_t count;
    const struct listener *listener;
    struct stop stop;
};

void worker_init(struct worker *worker, const struct unwinder *unwinder,
                 const struct guest_view *view, const struct damage_plan *plan, struct trace *trace)
{
    *worker = (struct worker){
        .unwinder = unwinder,
        .view = view,
        .plan = plan,
        .trace = trace,
        .answer = shared_allocate(sizeof *worker->answer),
        .progress = shared_allocate(sizeof *worker->progress),
    };
}

void worker_deinit(struct worker *worker)
{
    shared_free(worker->answer, sizeof *worker->answer);
    shared_free(worker->progress, sizeof *worker->progress);
}

static uint64_t walk_time(const struct worker *worker, const struct truth *truth)
{
    uint64_t suspect = SUSPECT_WALK_TIME + SUSPECT_MARGIN * worker->watchdog.longest;
    uint64_t time = (worker->has_run_away && suspect < WALK_TIME ? suspect : WALK_TIME) +
                    TIME_PER_FRAME * truth->frames.count +
                    worker->view->total_size / MODULE_BYTES_PER_MICROSECOND;
    return worker->unwinder->is_guest ? GUEST_SLOWNESS * time : time;
}

static void go_to_walk(struct worker *worker, struct series *series)
{
    struct stop *stop = &series->stop;
    stop->ordinal = worker->progress->ordinal;
    stop_prepare(stop, worker->trace, series->steps[stop->ordinal], worker->plan,
                 worker->progress->variant);
}

static void advance(struct worker_progress *progress, uint64_t next_variant)
{
    progress->variant = next_variant;
    progress->ordinal += next_variant == 0;
}

static void note_lack(const struct worker *worker, const char *remedy)
{
    struct text label = {0};
    text_add_shell_word(&label, worker->unwinder->label);
    worker->progress->lacks_something = true;
    (void)FAIL(
        &worker->progress->error,
        "%s read %s, which the import dropped. With the core at hand, import it again: %s -u %s",
        worker->unwinder->label, worker->answer->reason, remedy, text_string(&label));
    text_deinit(&label);
}

static void tell_listener(const struct worker *worker, const struct series *series)
{
    if (worker->answer->abort_reason == ABORT_DROPPED)
        note_lack(worker, series->stop.snapshot.provenance->remedy);
    else if (series->listener->answered)
        series->listener->answered(series->listener->context, &series->stop, worker->answer);
}

/** The body of a worker process. The trace is already at the first stop. */
static void work(struct worker *worker, struct series *series)
{
    struct worker_progress *progress = worker->progress;
    const struct listener *listener = series->listener;
    struct stop *stop = &series->stop;
    struct session session;
    if (!worker->in_foreground)
        child_isolate(worker->keep_output);
    if (!session_open(&session, worker->unwinder, worker->view, &progress->error) ||
        !mapped_prepare(stop, &progress->error)) {
        progress->phase = PHASE_REFUSED;
        return;
    }
    progress->phase = PHASE_LOADING;
    session_see_modules(&session, &stop->snapshot);

    progress->phase = PHASE_WALKING;
    while (progress->ordinal < series->count) {
        go_to_walk(worker, series);
        if (listener->wants && !listener->wants(listener->context, stop)) {
            advance(progress, 0);
            continue;
        }
        if (!mapped_prepare(stop, &progress->error)) {
            progress->phase = PHASE_REFUSED;
            return;
        }
        pulse_allow(&progress->pulse, walk_time(worker, &stop->truth));
        session_walk(&session, stop, worker->answer);
        pulse_allow(&progress->pulse, OPENING_TIME);
        tell_listener(worker, series);
        advance(progress, worker->answer->next_variant);
    }
    progress->phase = PHASE_CLOSING;
    session_close(&session);
    fflush(stdout);
    progress->phase = PHASE_DONE;
}

/** Returns false if the worker had to be killed. */
static bool run_series(struct worker *worker, struct series *series, int *status)
{
    struct worker_progress *progress = worker->progress;
    progress->phase = PHASE_OPENING;
    series->stop.opened_at = progress->ordinal;
    pulse_allow(&progress->pulse, OPENING_TIME);
    answer_clear(worker->answer);
    go_to_walk(worker, series);
    if (worker->in_foreground) {
        work(worker, series);
        return true;
    }
    pid_t pid = child_fork();
    if (pid == 0) {
        worker->trace->is_one_way = true;
        work(worker, series);
        _exit(EXIT_SUCCESS);
    }
    return watchdog_wait(&worker->watchdog, pid, &progress->pulse, status);
}

static void note_abort(struct answer *answer, bool was_killed, int status)
{
    if (answer->abort_reason != ABORT_NONE)
        return;
    answer->abort_reason = was_killed ? ABORT_RUNAWAY : ABORT_DEATH;
    // Which of the two limits came first depends on the machine, and reports must not.
    snprintf(answer->reason, sizeof answer->reason, "%s",
             was_killed ? "passed the limit of time or memory" : child_death(status).text);
}

static bool walk_all(struct worker *worker, struct series *series, struct error *error)
{
    struct worker_progress *progress = worker->progress;
    size_t deaths_in_a_row = 0;
    size_t hangs = 0;
    while (progress->ordinal < series->count && deaths_in_a_row < DEATHS_IN_A_ROW_LIMIT &&
           hangs < HANG_LIMIT) {
        int status = 0;
        size_t first = progress->ordinal;
        uint64_t first_variant = progress->variant;
        bool was_killed = !run_series(worker, series, &status);
        if (progress->phase == PHASE_REFUSED) {
            *error = progress->error;
            return false;
        }
        if (progress->phase == PHASE_OPENING || progress->ordinal >= series->count)
            return progress->phase == PHASE_DONE ||
                   FAIL(error, "the unwinder %s in %s()",
                        was_killed ? "hung" : child_death(status).text,
                        progress->phase == PHASE_OPENING ? "open" : "close");

        bool died_at_once = progress->ordinal == first && progress->variant == first_variant;
        note_abort(worker->answer, was_killed, status);
        go_to_walk(worker, series);
        tell_listener(worker, series);
        advance(progress, worker->answer->next_variant);
        worker->has_run_away |= was_killed;
        deaths_in_a_row = died_at_once ? deaths_in_a_row + 1 : 1;
        hangs += worker->answer->abort_reason >= ABORT_LOOP;
        if (was_killed && progress->phase == PHASE_LOADING)
            break;
    }
    return true;
}

bool worker_walk(struct worker *worker, const size_t *steps, size_t count,
                 const struct listener *listener, size_t *done, struct error *error)
{
    struct series series = {.steps = steps, .count = count, .listener = listener};
    series.stop.truth.hides_trampolines =
        worker->unwinder->declares.habits & TRUESTACK_HIDES_TRAMPOLINES;
    series.stop.is_mapped = worker->unwinder->declares.habits & TRUESTACK_MAPPED_MEMORY;
    worker->progress->ordinal = worker->progress->variant = 0;
    worker->progress->lacks_something = false;
    bool ok = walk_all(worker, &series, error);
    if (worker->progress->lacks_something) {
        *error = worker->progress->error;
        ok = false;
    }
    *done = worker->progress->ordinal < count ? worker->progress->ordinal : count;
    truth_deinit(&series.stop.truth);
    return ok;
}
