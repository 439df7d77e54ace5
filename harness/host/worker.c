#include "harness/host/worker.h"

#include "harness/host/conditions.h"
#include "harness/host/mapped.h"
#include "harness/host/walk_loop.h"
#include "support/child.h"
#include "support/shortage.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    /** In microseconds, on top of the limit. */
    TIME_PER_FRAME = 200,
    MODULE_BYTES_PER_MICROSECOND = 20,
    /** Guest code is slow, and a limit on its instructions comes first. */
    GUEST_SLOWNESS = 40,

    DEATHS_IN_A_ROW_LIMIT = 1000,
    HANG_LIMIT = 200,
    /** For one that has not got through a single stop. */
    HANGS_AT_THE_START_LIMIT = 2,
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
    struct position at;
    /** The error is of a walk that read what was dropped from a core. */
    bool lacks_something;
    struct error error;
};

struct series {
    struct walk_loop loop;
    const struct listener *listener;
    struct stop stop;
    /** By ordinal, in shared memory: what the listener said, for it is asked only once. */
    bool *is_unwanted;
};

/** What one worker process is to do. */
struct shift {
    struct position first;
    /** If not NULL, a walk that was stopped. Up to it, each gets the whole limit of time. */
    const struct position *suspect;
    /** It ends after the suspect, and does not tell the listener even of that. */
    bool is_trial;
};

/** How a worker process ended. */
struct end {
    bool was_killed;
    int status;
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

static bool is_before(struct position a, struct position b)
{
    return a.ordinal < b.ordinal || (a.ordinal == b.ordinal && a.variant < b.variant);
}

static uint64_t slowness(const struct worker *worker)
{
    return worker->unwinder->is_guest ? GUEST_SLOWNESS : 1;
}

static uint64_t walk_time(const struct worker *worker, const struct truth *truth, bool is_retry)
{
    const struct patience *patience = &worker->unwinder->patience;
    uint64_t limit = is_retry ? patience_for_a_walk(patience) : patience_for_a_first_try(patience);
    return slowness(worker) * (limit + TIME_PER_FRAME * truth->frames.count +
                               worker->view->total_size / MODULE_BYTES_PER_MICROSECOND);
}

static void note_lack(const struct worker *worker, const struct stop *stop, const char *what)
{
    struct text label = {0};
    text_add_shell_word(&label, worker->unwinder->label);
    worker->progress->lacks_something = true;
    patience_add_option(&label, &worker->unwinder->patience);
    (void)FAIL(
        &worker->progress->error,
        "%s read %s, which the import dropped. With the core at hand, import it again: %s -u %s",
        worker->unwinder->label, what, stop->snapshot.provenance->remedy, text_string(&label));
    text_deinit(&label);
}

/** Under any convention for pcs. Such a walk had no need of a register that it got as zero. */
static bool has_true_pcs(const struct answer *answer, const struct stop *stop)
{
    size_t count = stop->truth.frames.count;
    bool has_all = answer->abort_reason == ABORT_NONE && answer->frame_count >= count;
    for (size_t i = 0; has_all && i < count; i++)
        has_all =
            answer->frames[i].is_hidden ||
            stop->truth.frames.items[i].frame->pc - answer->frames[i].pc <= INSTRUCTION_SIZE_LIMIT;
    return has_all;
}

static void tell_listener(const struct worker *worker, const struct series *series)
{
    uint32_t dropped = worker->answer->dropped_register;
    if (worker->answer->abort_reason == ABORT_DROPPED)
        note_lack(worker, &series->stop, worker->answer->reason);
    else if (dropped != NO_REGISTER && !has_true_pcs(worker->answer, &series->stop))
        note_lack(worker, &series->stop, series->stop.snapshot.arch->registers[dropped].name);
    else if (series->listener->answered)
        series->listener->answered(series->listener->context, &series->stop, worker->answer);
}

/** The context of the loop's hooks. */
struct at_work {
    struct worker *worker;
    const struct series *series;
    const struct shift *shift;
};

static bool is_retry(const struct at_work *work)
{
    return work->shift->suspect && !is_before(*work->shift->suspect, work->worker->progress->at);
}

/** An earlier worker has told the listener of this walk. */
static bool was_heard(const struct at_work *work)
{
    return work->shift->suspect && is_before(work->worker->progress->at, *work->shift->suspect);
}

static bool is_wanted(void *context)
{
    const struct at_work *work = context;
    const struct series *series = work->series;
    const struct listener *listener = series->listener;
    bool *is_unwanted = &series->is_unwanted[series->stop.ordinal];
    if (!was_heard(work) && listener->wants && !listener->wants(listener->context, &series->stop))
        *is_unwanted = true;
    return !*is_unwanted;
}

static void begin_walk(void *context)
{
    const struct at_work *work = context;
    pulse_allow(&work->worker->progress->pulse,
                walk_time(work->worker, &work->series->stop.truth, is_retry(work)));
    errno = 0;
}

static bool end_walk(void *context)
{
    const struct at_work *work = context;
    const struct worker *worker = work->worker;
    if (errno && worker->answer->ending != TRUESTACK_COMPLETE)
        conditions_check_errno();
    pulse_allow(&worker->progress->pulse, patience_for_setting_up(&worker->unwinder->patience));
    if (!work->shift->is_trial && !was_heard(work))
        tell_listener(worker, work->series);
    return !work->shift->is_trial;
}

/** The body of a worker process. The trace is already at the first stop. */
static enum phase work(struct worker *worker, struct series *series, const struct shift *shift)
{
    struct worker_progress *progress = worker->progress;
    struct session session;
    if (!worker->in_foreground)
        child_isolate(worker->keep_output);
    conditions_watch(&worker->answer->crash_site);
    if (!session_open(&session, worker->unwinder, worker->view, &progress->error) ||
        !mapped_prepare(&series->stop, &progress->error)) {
        conditions_check_errno();
        return PHASE_REFUSED;
    }
    progress->phase = PHASE_LOADING;
    errno = 0;
    session_see_modules(&session, &series->stop.snapshot);
    conditions_check_errno();
    conditions_check_descriptors();
    progress->phase = PHASE_WALKING;
    struct at_work at_work = {worker, series, shift};
    struct walk_hooks hooks = {is_wanted, begin_walk, end_walk, &at_work};
    if (!walk_loop_run(&series->loop, &session, hooks, &progress->error))
        return PHASE_REFUSED;
    progress->phase = PHASE_CLOSING;
    session_close(&session);
    fflush(stdout);
    return PHASE_DONE;
}

static struct end run_shift(struct worker *worker, struct series *series, struct shift shift)
{
    struct worker_progress *progress = worker->progress;
    struct end end = {0};
    progress->phase = PHASE_OPENING;
    progress->at = shift.first;
    series->stop.opened_at = shift.first.ordinal;
    pulse_allow(&progress->pulse, patience_for_setting_up(&worker->unwinder->patience));
    answer_clear(worker->answer);
    walk_loop_prepare(&series->loop);
    if (worker->in_foreground) {
        progress->phase = work(worker, series, &shift);
        return end;
    }
    pid_t pid = child_fork();
    if (pid == 0) {
        worker->trace->is_one_way = true;
        progress->phase = work(worker, series, &shift);
        _exit(EXIT_SUCCESS);
    }
    end.was_killed = !watchdog_wait(pid, &progress->pulse, &end.status);
    return end;
}

static bool ended_in_a_walk(const struct worker *worker, const struct series *series)
{
    const struct worker_progress *progress = worker->progress;
    return (progress->phase == PHASE_LOADING || progress->phase == PHASE_WALKING) &&
           progress->at.ordinal < series->loop.count;
}

static bool has_hung(const struct worker *worker, const struct series *series, struct end end)
{
    return end.was_killed && ended_in_a_walk(worker, series);
}

/**
 * Tries the walk that was stopped again, and says whether it hangs: first alone, as its replay
 * would, and then after the walks that led to it. If it returns, that worker goes on to `*end`.
 */
static bool hangs_again(struct worker *worker, struct series *series, struct position first,
                        struct end *end)
{
    struct worker_progress *progress = worker->progress;
    struct position suspect = progress->at;
    if (is_before(first, suspect)) {
        *end = run_shift(worker, series, (struct shift){suspect, &suspect, .is_trial = true});
        if (has_hung(worker, series, *end))
            return true;
    }
    *end = run_shift(worker, series, (struct shift){first, &suspect, .is_trial = false});
    if (!ended_in_a_walk(worker, series) || is_before(suspect, progress->at))
        return false;
    // A leak passes the limit of memory a little sooner or later each time.
    if (is_before(progress->at, suspect))
        answer_clear(worker->answer);
    progress->at = suspect;
    return end->was_killed;
}

/** Walks until a worker ends, dies or is known to hang. False if there is no time to know that. */
static bool walk_on(struct worker *worker, struct series *series, struct end *end)
{
    const struct patience *patience = &worker->unwinder->patience;
    struct position first = worker->progress->at;
    *end = run_shift(worker, series, (struct shift){.first = first});
    for (bool is_confirmed = false; !is_confirmed && has_hung(worker, series, *end);) {
        if (!patience_grant_retry(patience))
            return false;
        is_confirmed = hangs_again(worker, series, first, end);
        patience_note_retry(patience, is_confirmed);
    }
    return true;
}

static void note_abort(const struct worker *worker, struct end end)
{
    struct answer *answer = worker->answer;
    const struct patience *patience = &worker->unwinder->patience;
    if (answer->abort_reason != ABORT_NONE)
        return;
    uint64_t limit = worker->progress->phase == PHASE_LOADING
                         ? patience_for_setting_up(patience)
                         : slowness(worker) * patience_for_a_walk(patience);
    answer->abort_reason = end.was_killed ? ABORT_RUNAWAY : ABORT_DEATH;
    snprintf(answer->reason, sizeof answer->reason, "%s",
             end.was_killed ? watchdog_complaint(limit).text : child_death(end.status).text);
}

static enum shortage shortage_met(const struct worker *worker, struct end end)
{
    if (end.was_killed || end.status == 0)
        return SHORT_OF_NOTHING;
    // An unwinder inside the guest cannot end the process, but its engine does when memory is
    // short.
    enum shortage shortage = shortage_of_status(end.status);
    bool is_engines = shortage == SHORT_OF_NOTHING && worker->unwinder->is_guest;
    return is_engines && !has_memory_to_spare() ? SHORT_OF_MEMORY : shortage;
}

/** For a worker that did not end in a walk. */
static bool check_end(const struct worker *worker, struct end end, struct error *error)
{
    const struct worker_progress *progress = worker->progress;
    const char *function = progress->phase == PHASE_OPENING ? "open" : "close";
    if (progress->phase == PHASE_DONE)
        return true;
    if (progress->phase == PHASE_REFUSED)
        *error = progress->error;
    else if (!end.was_killed)
        (void)FAIL(error, "the unwinder %s in %s()", child_death(end.status).text, function);
    else
        (void)FAIL(error, "the unwinder hung in %s(): it %s", function,
                   watchdog_complaint(patience_for_setting_up(&worker->unwinder->patience)).text);
    note_low_limits(error);
    return false;
}

static bool walk_all(struct worker *worker, struct series *series, struct error *error)
{
    struct worker_progress *progress = worker->progress;
    size_t worthwhile = patience_for_hangs_in_a_row(&worker->unwinder->patience);
    size_t deaths_in_a_row = 0;
    size_t kills_in_a_row = 0;
    size_t hangs = 0;
    while (progress->at.ordinal < series->loop.count && deaths_in_a_row < DEATHS_IN_A_ROW_LIMIT &&
           kills_in_a_row < worthwhile && hangs < HANG_LIMIT) {
        struct position first = progress->at;
        struct end end;
        if (!walk_on(worker, series, &end))
            break;
        enum shortage shortage = shortage_met(worker, end);
        if (shortage != SHORT_OF_NOTHING)
            return fail_short_of(error, "running the unwinder", shortage);
        if (!ended_in_a_walk(worker, series))
            return check_end(worker, end, error);

        bool died_at_once = !is_before(first, progress->at);
        note_abort(worker, end);
        walk_loop_prepare(&series->loop);
        tell_listener(worker, series);
        walk_loop_advance(&series->loop);
        deaths_in_a_row = died_at_once ? deaths_in_a_row + 1 : 1;
        kills_in_a_row = end.was_killed ? (died_at_once ? kills_in_a_row + 1 : 1) : 0;
        hangs += worker->answer->abort_reason >= ABORT_LOOP;
        if (end.was_killed && progress->phase == PHASE_LOADING)
            break;
        if (kills_in_a_row >= progress->at.ordinal && kills_in_a_row >= HANGS_AT_THE_START_LIMIT)
            break;
    }
    return true;
}

bool worker_walk(struct worker *worker, const size_t *steps, size_t count,
                 const struct listener *listener, size_t *done, struct error *error)
{
    struct worker_progress *progress = worker->progress;
    struct series series = {
        .loop = {worker->trace, worker->plan, worker->unwinder->declares.habits, steps, count,
                 &progress->at, &series.stop, worker->answer},
        .listener = listener,
        .is_unwanted = shared_allocate(count + 1),
    };
    progress->at = (struct position){0};
    progress->lacks_something = false;
    bool ok = walk_all(worker, &series, error);
    if (progress->lacks_something) {
        *error = progress->error;
        ok = false;
    }
    *done = progress->at.ordinal < count ? progress->at.ordinal : count;
    truth_deinit(&series.stop.truth);
    shared_free(series.is_unwanted, count + 1);
    return ok;
}
