/* What signals, faults and new threads do to a recording. */
#include "emulated/record/recorder_state.h"

#include "emulated/arch/signal_frame.h"

bool signal_lands(struct recorder *recorder, const struct moment *moment)
{
    const struct recording *recording = recorder->recording;
    recorder->is_landing = recording->interrupt && !recorder->is_resuming &&
                           recording->interrupt(recording->context, moment, &recorder->signal);
    recorder->is_resuming = false;
    return recorder->is_landing;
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
    struct chain *chain = &recorder->chain;
    bool ok = chain_switch(chain, chain->machine->site, NULL, recorder->error);
    chain_enter(chain, chain->origin, 0);
    return ok;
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
    if (is_chosen(recorder, &moment) && !step->is_stop) {
        step->is_stop = true;
        recorder->stop_count++;
    }
    step->npc = next_pc(recorder);
    uint64_t number = signal_for_fault(&process->machine);
    if (signal_lands(recorder, &moment))
        return land_signal(recorder, number);
    if (signal_takes_fault(process))
        return signal_raise(process, number, step->site->pc, step->npc, recorder->error);
    recorder->is_over = recorder->recording->may_fault;
    return false;
}

enum process_end run_through_signals(struct recorder *recorder)
{
    struct machine *machine = &recorder->process.machine;
    recorder->process.watcher =
        (struct process_watcher){on_signal_entered, on_signal_left, on_thread_started};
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
