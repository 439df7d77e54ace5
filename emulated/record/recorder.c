#include "emulated/record/recorder.h"

#include "emulated/record/logical.h"
#include "emulated/record/recorder_state.h"
#include "emulated/record/saves.h"
#include "emulated/record/transfer.h"

#include <stdlib.h>

enum {
    /** A trace ends early at this many changes, as a run of large copies makes. */
    CHANGE_LIMIT = 2 << 20,
    /** In steps. A trial lacks the recording's own signals, one of which may yet end a wait. */
    SIGNAL_PATIENCE = 3 * TRACE_LENGTH,
};

static struct trace first_steps(struct recorder *recorder, size_t count)
{
    struct trace trace = {
        .source = &recorded_stops,
        .steps = recorder->steps.items,
        .count = count,
        .first = recorder->delivered,
        .chain = &recorder->chain,
        .position = recorder->process.machine.journal.changes.count,
    };
    for (size_t i = 0; i < count; i++)
        trace.stop_count += trace.steps[i].is_stop;
    return trace;
}

/** Fails if the guest seems to be running away, and a trial without walks confirms it. */
static bool check_for_runaway(struct recorder *recorder, const struct trace *trace)
{
    const struct recording *recording = recorder->recording;
    if (recorder->is_known_to_end || recorder->enough_at != UINT64_MAX ||
        !runaway_is_suspected(&recorder->watch, &recorder->process, trace,
                              recorder->steps.count - trace->count) ||
        (recording->interrupt && recorder->delivered < SIGNAL_PATIENCE))
        return true;
    recorder->is_known_to_end = process_ends(recording->image, recording->args,
                                             recording->instruction_limit, recorder->error);
    return recorder->is_known_to_end;
}

static void hand_out(const struct recorder *recorder, struct trace *trace)
{
    if (trace->stop_count)
        recorder->recording->consume(recorder->recording->context, trace);
}

/** Hands out the first `count` steps, and forgets them. */
static void deliver(struct recorder *recorder, size_t count)
{
    struct trace trace = first_steps(recorder, count);
    recorder->has_run_away = !check_for_runaway(recorder, &trace);
    if (recorder->has_run_away)
        return;
    hand_out(recorder, &trace);

    uint32_t forgotten = recorder->steps.items[count].position;
    trace_close_and_forget(&trace, forgotten);
    VECTOR_DROP_FRONT(&recorder->steps, count);
    for (size_t i = 0; i < recorder->steps.count; i++)
        recorder->steps.items[i].position -= forgotten;
    recorder->delivered += count;
}

/** Returns the transfer that has just reached its target, if any. */
static const struct site *completed_transfer(struct recorder *recorder, const struct site *site)
{
    const struct site *previous = recorder->previous;
    const struct site *delayed = recorder->delayed;
    recorder->delayed = NULL;
    if (delayed) {
        recorder->steps.items[recorder->steps.count - 1].npc = site->pc;
        return delayed;
    }
    if (previous->instruction.has_delay_slot &&
        site->pc == previous->pc + previous->instruction.size) {
        recorder->delayed = previous;
        return NULL;
    }
    return previous->instruction.transfer != TRANSFER_NONE ? previous : NULL;
}

/** Brings the chain up to date with what the previous instruction did. */
static bool follow(struct recorder *recorder, const struct site *site)
{
    struct chain *chain = &recorder->chain;
    const struct instruction *done = &recorder->previous->instruction;
    size_t since = recorder->steps.items[recorder->steps.count - 1].position;
    note_saves(chain, done, since);
    if (done->loads_sp && !chain->sp_before_load)
        journal_set(&chain->machine->journal, &chain->sp_before_load, recorder->previous_sp);

    const struct site *transfer = completed_transfer(recorder, site);
    if (recorder->delayed && site->instruction.transfer != TRANSFER_NONE)
        return FAIL(recorder->error, "cannot follow the jump in the delay slot at %s",
                    image_describe(chain->machine->image, site->pc).text);
    if (!transfer) {
        follow_plain_instruction(chain);
        return true;
    }
    runaway_note_transfer(&recorder->watch, chain, transfer);
    recorder->is_over = !chain->top && transfer->instruction.transfer == TRANSFER_RETURN &&
                        site->instruction.size == 0;
    return recorder->is_over || follow_transfer(chain, transfer, recorder->error);
}

static void add_step(struct recorder *recorder, const struct moment *moment)
{
    const struct machine *machine = &recorder->process.machine;
    const struct site *site = moment->site;
    bool is_stop = is_chosen(recorder, moment);
    *VECTOR_ADD(&recorder->steps) = (struct step){
        .site = site,
        .npc = site->pc + site->instruction.size,
        .visit = site->visits,
        .position = (uint32_t)machine->journal.changes.count,
        .is_stop = is_stop,
    };
    recorder->previous = site;
    recorder->previous_sp = machine_register(machine, machine->arch->sp_register);
}

static bool observe(void *context)
{
    struct recorder *recorder = context;
    const struct machine *machine = &recorder->process.machine;
    recorder->failed = recorder->previous && !follow(recorder, machine->site);
    if (machine->image->runtime && !recorder->failed && !recorder->is_over)
        recorder->failed = !check_noted_locals(machine, recorder->chain.top, recorder->error);
    struct moment moment = present_moment(recorder);
    if (recorder->failed || recorder->is_over || signal_lands(recorder, &moment))
        return false;
    add_step(recorder, &moment);

    if (recorder->steps.count == TRACE_LENGTH + LOOKAHEAD)
        deliver(recorder, TRACE_LENGTH);
    else if (machine->journal.changes.count > CHANGE_LIMIT && recorder->steps.count > 2)
        deliver(recorder, recorder->steps.count / 2);
    // Going on to the end of the trace gives its stops the same hindsight as in a whole run.
    return recorder->delivered < recorder->enough_at && !recorder->has_run_away;
}

static bool run(struct recorder *recorder)
{
    struct machine *machine = &recorder->process.machine;
    machine->observe = observe;
    machine->observer = recorder;
    machine->instruction_limit = recorder->recording->instruction_limit;
    chain_init(&recorder->chain, machine);
    enum process_end end = run_through_signals(recorder);
    struct trace last = first_steps(recorder, recorder->steps.count);
    // With large frames, the stack overflows before the first trace is full.
    recorder->has_run_away |= end == PROCESS_RAN_AWAY && !recorder->is_known_to_end &&
                              recorder->enough_at == UINT64_MAX && is_deep_and_dear(&last);
    if (recorder->recording->kept) {
        recorder->kept = last;
        machine_retire(machine);
    } else {
        if (!recorder->has_run_away)
            hand_out(recorder, &last);
        trace_close(&last);
        chain_deinit(&recorder->chain);
    }
    return recorder->enough_at != UINT64_MAX || recorder->is_over || end == PROCESS_EXITED;
}

static void recorder_destroy(struct recorder *recorder)
{
    process_deinit(&recorder->process);
    runaway_watch_deinit(&recorder->watch);
    free(recorder->steps.items);
    free(recorder);
}

bool record(const struct recording *recording, struct error *error)
{
    struct recorder *recorder = allocate(1, sizeof *recorder);
    recorder->recording = recording;
    recorder->enough_at = UINT64_MAX;
    recorder->is_known_to_end = recording->is_bounded || recording->may_fault;
    recorder->error = error;
    bool ok =
        process_init(&recorder->process, recording->image, recording->args, error) && run(recorder);
    if (recorder->kept.chain)
        *recording->kept = &recorder->kept;
    else
        recorder_destroy(recorder);
    return ok;
}

void kept_trace_destroy(struct trace *trace)
{
    if (!trace)
        return;
    trace_close(trace);
    chain_deinit(trace->chain);
    recorder_destroy((struct recorder *)trace);
}
