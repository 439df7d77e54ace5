#include "emulated/truth/hindsight.h"

#include "support/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CALLS_PER_MASK = 64
};

void hindsight_deinit(struct hindsight *hindsight)
{
    map_deinit(&hindsight->unreturned);
    map_deinit(&hindsight->calls);
    free((void *)hindsight->jumps.items);
    arena_deinit(&hindsight->arena);
}

static uint64_t unreturned_mask(const struct hindsight *hindsight, uint64_t call_number)
{
    return (uintptr_t)map_get(&hindsight->unreturned, call_number / CALLS_PER_MASK);
}

static bool read_call(struct hindsight *hindsight, FILE *log)
{
    struct call_outcome call;
    if (fread(&call, sizeof call, 1, log) != 1)
        return false;
    if (call.returned || call.is_void || call.was_detour) {
        map_put(&hindsight->calls, call.call_number,
                arena_copy(&hindsight->arena, &call, sizeof call));
        return true;
    }
    // One longjmp may leave any number of these.
    uintptr_t mask = unreturned_mask(hindsight, call.call_number);
    mask |= 1UL << call.call_number % CALLS_PER_MASK;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    map_put(&hindsight->unreturned, call.call_number / CALLS_PER_MASK, (void *)mask);
    return true;
}

static bool read_jump(struct hindsight *hindsight, FILE *log)
{
    struct jump_outcome *jump = arena_allocate(&hindsight->arena, 1, sizeof *jump);
    *VECTOR_ADD(&hindsight->jumps) = jump;
    return fread(jump, sizeof *jump, 1, log) == 1;
}

static bool read_log(struct hindsight *hindsight, FILE *log, struct run_outcome *run)
{
    for (;;) {
        int kind = fgetc(log);
        if (kind != OUTCOME_OF_CALL && kind != OUTCOME_OF_JUMP)
            return fread(run, sizeof *run, 1, log) == 1;
        if (!(kind == OUTCOME_OF_CALL ? read_call : read_jump)(hindsight, log))
            return false;
    }
}

enum pass begin_first_pass(struct hindsight *hindsight, struct chain *chain, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        (void)FAIL(error, "cannot make a pipe: %s", strerror(errno));
        return PASS_FAILED;
    }
    pid_t child = child_fork();
    close(ends[child != 0]);
    FILE *log = fdopen(ends[child == 0], child ? "r" : "w");
    if (!log)
        abort();
    if (child == 0) {
        chain->log.file = log;
        return PASS_FIRST;
    }
    struct run_outcome run;
    hindsight->is_known = read_log(hindsight, log, &run);
    fclose(log);
    int status = 0;
    waitpid(child, &status, 0);
    if (!hindsight->is_known)
        (void)FAIL_HARNESS(error, "the emulator %s", child_death(status).text);
    else if (run.has_run_away)
        *error = run.error;
    return hindsight->is_known && !run.has_run_away ? PASS_SECOND : PASS_FAILED;
}

void end_first_pass(struct chain *chain, const struct error *runaway)
{
    struct run_outcome run = {.has_run_away = runaway != NULL};
    if (runaway)
        run.error = *runaway;
    chain_deinit(chain);
    _exit(log_run(&chain->log, &run) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void apply_to_calls(const struct hindsight *hindsight, struct true_frame *frame)
{
    for (; frame && !frame->has_hindsight; frame = frame->caller) {
        const struct call_outcome *call = map_get(&hindsight->calls, frame->call_number);
        uint64_t unreturned = unreturned_mask(hindsight, frame->call_number);
        frame->has_hindsight = true;
        frame->returned = !(unreturned >> frame->call_number % CALLS_PER_MASK & 1);
        if (!call)
            continue;
        frame->returned = call->returned;
        frame->changed = call->changed;
        frame->sp_after_return = call->sp_after_return;
        frame->is_void = call->is_void;
        frame->was_detour = call->was_detour;
    }
}

static struct true_frame *find_call(struct true_frame *frame, uint64_t call_number)
{
    while (frame && (!frame->call_number || frame->call_number > call_number))
        frame = frame->caller;
    return frame && frame->call_number == call_number ? frame : NULL;
}

/** `top` is that of some thread. */
static void apply_jump(struct jump_outcome *jump, const struct chain *chain, struct true_frame *top)
{
    struct true_frame *left = find_call(top, jump->left);
    if (!left || left->reached)
        return;
    struct true_frame *caller = jump->has_root ? &jump->reached.root : find_call(top, jump->caller);
    struct suspended_cursor cursor = {0};
    while (jump->caller && !caller && suspended_next(&chain->suspended, &cursor))
        caller = find_call(cursor.innermost, jump->caller);
    // A chain that is yet to be made cannot be reported.
    if (jump->caller && !caller)
        return;
    jump->reached.frame.caller = caller;
    left->reached = &jump->reached;
}

void hindsight_apply(struct hindsight *hindsight, struct chain *chain)
{
    apply_to_calls(hindsight, chain->top);
    for (size_t i = 0; i < chain->threads.count; i++)
        apply_to_calls(hindsight, chain->threads.items[i].top);
    for (struct suspended_cursor cursor = {0}; suspended_next(&chain->suspended, &cursor);)
        apply_to_calls(hindsight, cursor.innermost);

    struct jump_outcome **jumps = hindsight->jumps.items;
    size_t count = hindsight->jumps.count;
    while (hindsight->next_jump < count && jumps[hindsight->next_jump]->step <= chain->step)
        hindsight->next_jump++;
    for (size_t i = hindsight->next_jump; i < count; i++) {
        if (jumps[i]->left > chain->call_count || jumps[i]->reached.since > chain->step)
            continue;
        apply_jump(jumps[i], chain, chain->top);
        for (size_t j = 0; j < chain->threads.count; j++)
            apply_jump(jumps[i], chain, chain->threads.items[j].top);
    }
}
