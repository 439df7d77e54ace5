#include "emulated/truth/outcome_log.h"

static void add_entry(const struct outcome_log *log, enum outcome_kind kind, const void *outcome,
                      size_t size)
{
    fputc((int)kind, log->file);
    fwrite(outcome, size, 1, log->file);
}

void log_call(const struct outcome_log *log, const struct true_frame *frame)
{
    if (!log->file || !frame->call_number || frame->call_step > log->trace_start ||
        (frame->returned && !frame->changed && !frame->sp_after_return && !frame->is_void &&
         !frame->was_detour))
        return;
    const struct call_outcome outcome = {
        .call_number = frame->call_number,
        .sp_after_return = frame->sp_after_return,
        .changed = frame->changed,
        .returned = frame->returned,
        .is_void = frame->is_void,
        .was_detour = frame->was_detour,
    };
    add_entry(log, OUTCOME_OF_CALL, &outcome, sizeof outcome);
}

void log_jump(const struct outcome_log *log, const struct true_frame *left,
              const struct reached *reached, uint64_t step)
{
    if (!log->file || left->call_step > log->trace_start || reached->since > log->trace_start)
        return;
    const struct true_frame *caller = reached->frame.caller;
    const struct jump_outcome outcome = {
        .step = step,
        .left = left->call_number,
        .caller = caller ? caller->call_number : 0,
        .has_root = caller == &reached->root,
        .reached = *reached,
    };
    add_entry(log, OUTCOME_OF_JUMP, &outcome, sizeof outcome);
}

bool log_run(const struct outcome_log *log, const struct run_outcome *outcome)
{
    add_entry(log, OUTCOME_OF_RUN, outcome, sizeof *outcome);
    return fflush(log->file) == 0 && !ferror(log->file);
}
