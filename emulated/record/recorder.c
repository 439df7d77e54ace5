#include "emulated/record/recorder.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/record/saves.h"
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
    /** First, so that kept_trace_destroy() can get from it to the recorder. */
    struct trace kept;
    const struct recording *recording;
    struct process process;
    struct chain chain;
    VECTOR(struct step) steps;
    uint64_t delivered;
    /** The number of the first step that is of no interest, or UINT64_MAX. */
    uint64_t enough_at;
    bool is_known_to_end;
    bool failed;
    /** The run came to a proper end that was not an exit. */
    bool is_over;
    struct error *error;

    const struct site *previous;
    uint64_t previous_sp;
    /** A transfer whose delay slot was the previous instruction. */
    const struct site *delayed;

    /** The recording's own signal, while `is_landing`. */
    struct signal_delivery signal;
    bool is_landing;
    /** A handler has just returned to this instruction, so no signal lands on it again. */
    bool is_resuming;
};

static struct trace first_steps(struct recorder *recorder, size_t count)
{
    struct trace trace = {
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

static void deliver(struct recorder *recorder, size_t count)
{
    struct journal *journal = &recorder->process.machine.journal;
    struct step *steps = recorder->steps.items;
    struct trace trace = first_steps(recorder, count);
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

static bool guest_handles_fault(const struct process *process)
{
    return process->machine.pause == PAUSE_FAULT &&
           signal_is_handled(process, signal_for_fault(&process->machine));
}

/** Walking a guest that never ends, or recurses until its stack overflows, could take hours. */
static bool guest_ends(const struct recording *recording, struct error *error)
{
    struct process *trial = allocate(1, sizeof *trial);
    bool ok = process_init(trial, recording->image, recording->args, error);
    trial->machine.instruction_limit = recording->instruction_limit;
    enum process_end end = PROCESS_FAILED;
    while (ok && (end = process_run(trial, error)) >= PROCESS_FAILED &&
           guest_handles_fault(trial)) {
        machine_read_registers(&trial->machine);
        uint64_t pc = trial->machine.site->pc;
        if (!signal_raise(trial, signal_for_fault(&trial->machine), pc, 0, error))
            break;
    }
    ok = ok && end != PROCESS_RAN_AWAY;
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
    recorder->is_over = !chain->top && transfer->instruction.transfer == TRANSFER_RETURN &&
                        site->instruction.size == 0;
    return recorder->is_over || follow_transfer(chain, transfer, recorder->error);
}

static struct moment present_moment(const struct recorder *recorder)
{
    const struct true_frame *top = recorder->chain.top;
    return (struct moment){.site = recorder->process.machine.site,
                           .signal_depth = top ? top->signal_depth : 0};
}

static bool is_chosen(struct recorder *recorder, const struct moment *moment)
{
    const struct recording *recording = recorder->recording;
    if (recorder->enough_at != UINT64_MAX)
        return false;
    enum choice choice = recording->choose(recording->context, moment);
    if (choice == CHOICE_ENOUGH)
        recorder->enough_at = recorder->delivered + recorder->steps.count;
    return choice == CHOICE_STOP;
}

static bool signal_lands(struct recorder *recorder, const struct moment *moment)
{
    const struct recording *recording = recorder->recording;
    recorder->is_landing = recording->interrupt && !recorder->is_resuming &&
                           recording->interrupt(recording->context, moment, &recorder->signal);
    recorder->is_resuming = false;
    return recorder->is_landing;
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
        .position = machine->journal.changes.count,
        .is_stop = is_stop,
    };
    recorder->previous = site;
    recorder->previous_sp = machine_register(machine, machine->arch->sp_register);
}

static bool observe(void *context)
{
    struct recorder *recorder = context;
    const struct machine *machine = &recorder->process.machine;
    recorder->failed =
        (recorder->previous && !follow(recorder, machine->site)) || !check_for_runaway(recorder);
    struct moment moment = present_moment(recorder);
    if (recorder->failed || recorder->is_over || signal_lands(recorder, &moment))
        return false;
    add_step(recorder, &moment);

    if (recorder->steps.count == TRACE_LENGTH + LOOKAHEAD)
        deliver(recorder, TRACE_LENGTH);
    else if (machine->journal.changes.count > CHANGE_LIMIT && recorder->steps.count > 2)
        deliver(recorder, recorder->steps.count / 2);
    // Going on to the end of the trace gives its stops the same hindsight as in a whole run.
    return recorder->delivered < recorder->enough_at;
}

/** A handler has two frames above it: the trampoline's, and the one that was interrupted. */
static bool on_signal_entered(void *context, const struct signal_frame *signal,
                              const struct registers *registers, uint64_t handler)
{
    struct recorder *recorder = context;
    struct chain *chain = &recorder->chain;
    const struct arch *arch = chain->machine->arch;
    struct true_frame *frame = chain_new_interrupted_frame(chain, signal->pc, registers);
    frame->npc = signal->npc;
    frame->signal_base = signal->base;
    frame->signal_size = signal->size;
    frame->signal_depth += recorder->is_landing;
    frame->has_faulted = recorder->is_landing && signal->number != GUEST_SIGPROF;
    frame->delayed = recorder->delayed;
    recorder->previous = recorder->delayed = NULL;
    recorder->is_landing = false;
    uint64_t sp = signal->base + arch->signals->trampoline_sp_offset - arch->stack_bias;
    return chain_push(chain, frame, signal->trampoline, recorder->error) &&
           chain_push(chain, chain_new_frame(chain, signal->trampoline, sp), handler,
                      recorder->error);
}

static bool on_signal_left(void *context, const struct signal_frame *signal)
{
    struct recorder *recorder = context;
    struct chain *chain = &recorder->chain;
    struct true_frame *frame = chain->top;
    while (frame && !(frame->interrupted && frame->signal_base == signal->base))
        frame = frame->caller;
    if (!frame)
        return FAIL(recorder->error,
                    "cannot follow the signal return at %s: no signal made its frame",
                    image_describe(chain->machine->image, chain->machine->site->pc).text);
    recorder->previous = NULL;
    recorder->delayed = signal->pc == frame->pc ? frame->delayed : NULL;
    recorder->is_resuming = frame->signal_depth > (frame->caller ? frame->caller->signal_depth : 0);
    recorder->is_over = frame->has_faulted && signal->pc == frame->pc;
    chain_unwind_to(chain, frame);
    return !recorder->is_over;
}

static bool on_thread_started(void *context)
{
    struct recorder *recorder = context;
    chain_enter(&recorder->chain, recorder->chain.origin);
    return chain_switch(&recorder->chain, NULL, recorder->error);
}

static uint64_t next_pc(struct recorder *recorder)
{
    struct machine *machine = &recorder->process.machine;
    return recorder->delayed ? machine->arch->signals->next_pc(machine, recorder->delayed)
                             : machine->site->pc + machine->arch->cpu->instruction_size;
}

static bool land_signal(struct recorder *recorder, uint64_t number)
{
    recorder->signal.number = number;
    recorder->signal.pc = recorder->process.machine.site->pc;
    recorder->signal.npc = next_pc(recorder);
    return signal_deliver(&recorder->process, &recorder->signal, recorder->error);
}

/** Returns true if a handler takes the fault, so that the run goes on. */
static bool handle_fault(struct recorder *recorder)
{
    struct process *process = &recorder->process;
    struct step *step = &recorder->steps.items[recorder->steps.count - 1];
    struct moment moment = present_moment(recorder);
    moment.is_fault = true;
    moment.is_stop_already = step->is_stop;
    step->is_stop |= is_chosen(recorder, &moment);
    step->npc = next_pc(recorder);
    uint64_t number = signal_for_fault(&process->machine);
    if (signal_lands(recorder, &moment))
        return land_signal(recorder, number);
    if (guest_handles_fault(process))
        return signal_raise(process, number, step->site->pc, step->npc, recorder->error);
    recorder->is_over = recorder->recording->may_fault;
    return false;
}

static enum process_end run_to_end(struct recorder *recorder)
{
    struct machine *machine = &recorder->process.machine;
    for (;;) {
        enum process_end end = process_run(&recorder->process, recorder->error);
        if (end == PROCESS_HALTED && recorder->is_landing) {
            machine_put_back(machine);
            if (!land_signal(recorder, GUEST_SIGPROF))
                return PROCESS_FAILED;
        } else if (machine->pause != PAUSE_FAULT || !handle_fault(recorder)) {
            return end;
        }
    }
}

static bool run(struct recorder *recorder)
{
    struct machine *machine = &recorder->process.machine;
    machine->observe = observe;
    machine->observer = recorder;
    machine->instruction_limit = recorder->recording->instruction_limit;
    recorder->process.watcher =
        (struct process_watcher){on_signal_entered, on_signal_left, on_thread_started};
    chain_init(&recorder->chain, machine);
    enum process_end end = run_to_end(recorder);
    if (recorder->recording->kept) {
        recorder->kept = first_steps(recorder, recorder->steps.count);
        machine_retire(machine);
    } else {
        deliver(recorder, recorder->steps.count);
        chain_deinit(&recorder->chain);
    }
    return recorder->enough_at != UINT64_MAX || recorder->is_over || end == PROCESS_EXITED;
}

static void recorder_destroy(struct recorder *recorder)
{
    process_deinit(&recorder->process);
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
