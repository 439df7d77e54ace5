#include "emulated/record/record.h"

#include "emulated/linux/process_files.h"

#include <stdlib.h>

enum {
    /** Delivering a signal is slow, so the limit of instructions would take many minutes. */
    RETRY_LIMIT = 10000
};

struct recorded_process {
    /** First, so that kept_trace_destroy() can get from it to the rest. */
    struct trace last;
    const struct recording *recording;
    struct error *error;
    struct process process;
    struct recorder recorder;
    struct runtime_host host;
    /** The signal to inject, while `is_landing`. */
    struct signal_delivery signal;
    bool is_landing;
    /** No system call has been made since choose_when_to_read_registers(). */
    bool has_chosen_reads;
    /** The count of instructions when a handler last returned. */
    uint64_t resumed_at;
    /** The last fault, and how often it has come again as soon as its handler returned. */
    uint64_t fault_pc;
    uint64_t fault_address;
    unsigned retries;
};

/** Asks the recording whether a signal lands here. None does where one has just returned to. */
static bool signal_lands(struct recorded_process *run, struct moment moment)
{
    const struct recording *recording = run->recording;
    run->is_landing = recording->interrupt && !run->recorder.is_resuming &&
                      recording->interrupt(recording->context, &moment, &run->signal);
    run->recorder.is_resuming = false;
    return run->is_landing;
}

/**
 * The recorder needs the registers only at stops, and where the chain may change. But a handler and
 * a stop at a fault must get those from before their instruction, which the fault may have begun to
 * change. A live runtime has only simple instructions fault.
 */
static void choose_when_to_read_registers(struct recorded_process *run)
{
    struct engine *engine = &run->process.engine;
    if (!run->has_chosen_reads)
        engine_read_on_demand(
            engine, !run->recording->interrupt &&
                        (run->recorder.follower ||
                         (!run->recording->may_fault && !signal_handles_faults(&run->process))));
    run->has_chosen_reads = !engine->thread->site->instruction.is_syscall;
}

__attribute__((noinline)) static bool record_step(struct recorded_process *run)
{
    struct recorder *recorder = &run->recorder;
    choose_when_to_read_registers(run);
    return recorder_arrive(recorder) &&
           !(run->recording->interrupt && signal_lands(run, recorder_moment(recorder))) &&
           recorder_step(recorder);
}

static bool on_instruction(void *context)
{
    struct recorded_process *run = context;
    return (!run->recording->interrupt &&
            recorder_pass_over(&run->recorder, run->process.guest.thread->site)) ||
           record_step(run);
}

static bool on_signal_entered(void *context, const struct signal_frame *signal,
                              const struct registers *interrupted, uint64_t handler)
{
    struct recorded_process *run = context;
    bool is_injected = run->is_landing;
    run->is_landing = false;
    return recorder_signal_entered(&run->recorder, signal, interrupted, handler, is_injected);
}

static bool on_signal_left(void *context, const struct signal_frame *signal)
{
    struct recorded_process *run = context;
    run->resumed_at = run->process.guest.instruction_count;
    return recorder_signal_left(&run->recorder, signal);
}

static bool on_pause(void *context)
{
    return recorder_pause(&((struct recorded_process *)context)->recorder);
}

static void on_thread_started(void *context)
{
    recorder_thread_started(&((struct recorded_process *)context)->recorder);
}

static void on_switch(void *context, const struct thread_identity *next, bool has_old_ended)
{
    recorder_switch_thread(&((struct recorded_process *)context)->recorder, next->number,
                           has_old_ended);
}

static uint64_t caller_in_program(void *context, const struct thread_identity *thread)
{
    const struct recorded_process *run = context;
    const struct guest *guest = &run->process.guest;
    const struct true_frame *frame = recorder_top_of(&run->recorder, thread->number);
    while (frame && memory_module_at(guest->map, frame->call_pc) != guest->image->modules)
        frame = frame->caller;
    return frame ? frame->call_pc : 0;
}

static void on_runtime_found(void *context, const char *runtime)
{
    struct recorded_process *run = context;
    run->recording->image->live_runtime = runtime;
    if (run->recording->instruction_limit == DEFAULT_INSTRUCTION_LIMIT)
        run->process.engine.instruction_limit = LIVE_RUNTIME_INSTRUCTION_LIMIT;
}

static void name_thread(void *context, const char *name)
{
    struct process *process = &((struct recorded_process *)context)->process;
    scheduler_rename(process, process->task, name);
}

static uint64_t next_pc(struct recorded_process *run)
{
    struct engine *engine = &run->process.engine;
    return run->recorder.delayed ? engine->arch->signals->next_pc(engine, run->recorder.delayed)
                                 : engine->thread->site->pc + engine->arch->instruction_size;
}

static bool land_signal(struct recorded_process *run, uint64_t number)
{
    run->signal.number = number;
    run->signal.pc = run->process.engine.thread->site->pc;
    run->signal.npc = next_pc(run);
    return signal_deliver(&run->process, &run->signal, run->error);
}

/** Returns true if a handler takes the fault, so that the run goes on. */
static bool handle_fault(struct recorded_process *run)
{
    struct process *process = &run->process;
    uint64_t npc = next_pc(run);
    struct moment moment = recorder_fault(&run->recorder, npc);
    uint64_t number = signal_for_fault(&process->engine);
    if (signal_lands(run, moment))
        return land_signal(run, number);
    if (signal_takes_fault(process))
        return signal_raise(process, number, moment.site->pc, npc, run->error);
    run->recorder.is_over = run->recording->may_fault;
    return false;
}

static bool faults_for_ever(struct recorded_process *run)
{
    const struct engine *engine = &run->process.engine;
    bool is_retry = engine->guest->instruction_count - run->resumed_at <= 1 &&
                    engine->fault.address == run->fault_address &&
                    engine->thread->site->pc == run->fault_pc;
    run->fault_pc = engine->thread->site->pc;
    run->fault_address = engine->fault.address;
    run->retries = is_retry ? run->retries + 1 : 0;
    if (run->retries < RETRY_LIMIT)
        return false;
    (void)FAIL(
        run->error,
        "the guest did not end: its handler returned to the same fault at %s %d times in a row",
        image_describe(engine->guest->image, run->fault_pc).text, RETRY_LIMIT);
    return true;
}

static enum run_end run_through_signals(struct recorded_process *run)
{
    struct engine *engine = &run->process.engine;
    engine->observe = on_instruction;
    engine->observer = run;
    engine->instruction_limit = run->recording->instruction_limit;
    run->process.watcher =
        (struct process_watcher){on_signal_entered, on_signal_left, on_pause,
                                 on_thread_started, on_switch,      caller_in_program};
    for (;;) {
        enum process_end end = process_run(&run->process, run->error);
        if (end == PROCESS_HALTED && run->is_landing) {
            engine_put_back(engine);
            if (!land_signal(run, GUEST_SIGPROF))
                return RUN_STOPPED;
        } else if (engine->pause == PAUSE_FAULT && faults_for_ever(run)) {
            return RUN_RAN_AWAY;
        } else if (engine->pause != PAUSE_FAULT || !handle_fault(run)) {
            return end == PROCESS_EXITED     ? RUN_EXITED
                   : end == PROCESS_RAN_AWAY ? RUN_RAN_AWAY
                                             : RUN_STOPPED;
        }
    }
}

bool record(const struct recording *recording, struct error *error)
{
    struct recorded_process *run = allocate(1, sizeof *run);
    run->recording = recording;
    run->error = error;
    if (!process_init(&run->process, recording->image, &recording->launch, error)) {
        process_deinit(&run->process);
        free(run);
        return false;
    }
    run->process.guest.view = recording->view;
    struct trace_consumer consumer = {recording->choose, recording->consume, recording->context,
                                      recording->trace_length ? recording->trace_length
                                                              : TRACE_LENGTH};
    recorder_init(&run->recorder, &run->process.guest, consumer, error);
    run->host = (struct runtime_host){recording->image, on_runtime_found, name_thread, run};
    if (!recording->image->is_synthesised)
        run->recorder.host = &run->host;
    bool ok = recorder_finish(&run->recorder, run_through_signals(run), &run->last);
    if (!ok)
        explain_denials(&run->process, error);
    if (recording->kept) {
        engine_deinit(&run->process.engine);
        *recording->kept = &run->last;
        return ok;
    }
    if (run->last.stop_count)
        recording->consume(recording->context, &run->last);
    kept_trace_destroy(&run->last);
    return ok;
}

void kept_trace_destroy(struct trace *trace)
{
    struct recorded_process *run = (struct recorded_process *)trace;
    if (!run)
        return;
    trace_close(trace);
    recorder_deinit(&run->recorder);
    process_deinit(&run->process);
    free(run);
}
