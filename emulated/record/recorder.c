#include "emulated/record/recorder.h"

#include "emulated/linux/process.h"
#include "emulated/record/transfer.h"

#include <stdlib.h>

enum {
    /** A trace ends early at this many changes, as a run of large copies makes. */
    CHANGE_LIMIT = 2 << 20,
    /** A run that gets this long or deep is first tried at full speed, to see that it ends. */
    TRIAL_LENGTH = 3 * TRACE_LENGTH,
    TRIAL_DEPTH = 1000,
};

struct recorder {
    const struct recording *recording;
    struct process process;
    struct chain chain;
    VECTOR(struct step) steps;
    uint64_t delivered;
    /** The number of the first step that is of no interest, or UINT64_MAX. */
    uint64_t enough_at;
    bool is_known_to_end;
    bool failed;
    struct error *error;

    const struct site *previous;
    uint64_t previous_sp;
    /** A transfer whose delay slot was the previous instruction. */
    const struct site *delayed;
};

static void deliver(struct recorder *recorder, size_t count)
{
    struct journal *journal = &recorder->process.machine.journal;
    struct step *steps = recorder->steps.items;
    struct trace trace = {
        .steps = steps,
        .count = count,
        .first = recorder->delivered,
        .chain = &recorder->chain,
        .position = journal->changes.count,
    };
    for (size_t i = 0; i < count; i++)
        trace.stop_count += steps[i].is_stop;
    if (trace.stop_count)
        recorder->recording->consume(recorder->recording->context, &trace);
    trace_close(&trace);

    size_t rest = recorder->steps.count - count;
    size_t forgotten = rest ? steps[count].position : 0;
    for (size_t i = 0; i < rest; i++) {
        steps[i] = steps[count + i];
        steps[i].position -= forgotten;
    }
    journal_forget(journal, forgotten);
    recorder->steps.count = rest;
    recorder->delivered += count;
}

/** Walking a guest that never ends, or recurses until its stack overflows, could take hours. */
static bool guest_ends(const struct recording *recording, struct error *error)
{
    struct process *trial = allocate(1, sizeof *trial);
    bool ok = process_init(trial, recording->image, recording->args, error);
    trial->machine.instruction_limit = recording->instruction_limit;
    ok = ok && process_run(trial, error) != PROCESS_RAN_AWAY;
    process_deinit(trial);
    free(trial);
    return ok;
}

static bool check_for_runaway(struct recorder *recorder)
{
    const struct true_frame *top = recorder->chain.top;
    if (recorder->is_known_to_end || recorder->enough_at != UINT64_MAX ||
        (recorder->delivered < TRIAL_LENGTH && (!top || top->depth < TRIAL_DEPTH)))
        return true;
    recorder->is_known_to_end = true;
    return guest_ends(recorder->recording, recorder->error);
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
static bool follow(struct recorder *recorder, const struct site *site, bool *root_returned)
{
    struct chain *chain = &recorder->chain;
    const struct journal *journal = &chain->machine->journal;
    const struct instruction *done = &recorder->previous->instruction;
    size_t since = recorder->steps.items[recorder->steps.count - 1].position;
    if (done->may_read || done->opens_window)
        chain_note_saves(chain, done, journal->changes.items + since,
                         journal->changes.count - since);
    if (done->loads_sp && !chain->sp_before_load)
        chain->sp_before_load = recorder->previous_sp;

    const struct site *transfer = completed_transfer(recorder, site);
    if (recorder->delayed && site->instruction.transfer != TRANSFER_NONE)
        return FAIL(recorder->error, "cannot follow the jump in the delay slot at %s",
                    image_describe(chain->machine->image, site->pc).text);
    if (!transfer) {
        follow_plain_instruction(chain);
        return true;
    }
    *root_returned = !chain->top && transfer->instruction.transfer == TRANSFER_RETURN &&
                     site->instruction.size == 0;
    return *root_returned || follow_transfer(chain, transfer, recorder->error);
}

static void add_step(struct recorder *recorder, const struct site *site)
{
    const struct recording *recording = recorder->recording;
    const struct machine *machine = &recorder->process.machine;
    enum choice choice = CHOICE_SKIP;
    if (recorder->enough_at == UINT64_MAX)
        choice = recording->choose(recording->context, site);
    if (choice == CHOICE_ENOUGH)
        recorder->enough_at = recorder->delivered + recorder->steps.count;
    *VECTOR_ADD(&recorder->steps) = (struct step){
        .pc = site->pc,
        .npc = site->pc + site->instruction.size,
        .visit = site->visits,
        .position = machine->journal.changes.count,
        .is_stop = choice == CHOICE_STOP,
    };
    recorder->previous = site;
    recorder->previous_sp = machine_register(machine, machine->arch->sp_register);
}

static bool observe(void *context)
{
    struct recorder *recorder = context;
    const struct machine *machine = &recorder->process.machine;
    bool root_returned = false;
    recorder->failed = (recorder->previous && !follow(recorder, machine->site, &root_returned)) ||
                       !check_for_runaway(recorder);
    if (recorder->failed || root_returned)
        return false;
    add_step(recorder, machine->site);

    if (recorder->steps.count == TRACE_LENGTH + LOOKAHEAD)
        deliver(recorder, TRACE_LENGTH);
    else if (machine->journal.changes.count > CHANGE_LIMIT && recorder->steps.count > 2)
        deliver(recorder, recorder->steps.count / 2);
    // Going on to the end of the trace gives its stops the same hindsight as in a whole run.
    return recorder->delivered < recorder->enough_at;
}

static bool run(struct recorder *recorder)
{
    struct machine *machine = &recorder->process.machine;
    machine->observe = observe;
    machine->observer = recorder;
    machine->instruction_limit = recorder->recording->instruction_limit;
    chain_init(&recorder->chain, machine);
    enum process_end end = process_run(&recorder->process, recorder->error);
    deliver(recorder, recorder->steps.count);
    chain_deinit(&recorder->chain);
    return recorder->enough_at != UINT64_MAX ||
           (!recorder->failed && (end == PROCESS_EXITED || end == PROCESS_HALTED));
}

bool record(const struct recording *recording, struct error *error)
{
    struct recorder *recorder = allocate(1, sizeof *recorder);
    recorder->recording = recording;
    recorder->enough_at = UINT64_MAX;
    recorder->is_known_to_end = recording->is_bounded;
    recorder->error = error;
    bool ok =
        process_init(&recorder->process, recording->image, recording->args, error) && run(recorder);
    process_deinit(&recorder->process);
    free(recorder->steps.items);
    free(recorder);
    return ok;
}
