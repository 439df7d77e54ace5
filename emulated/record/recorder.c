#include "emulated/record/recorder.h"

#include "emulated/record/logical.h"
#include "emulated/record/recorder_state.h"
#include "emulated/record/saves.h"
#include "emulated/record/transfer.h"

#include <stdlib.h>

enum {
    /** A trace ends early at this many changes to memory, as a run of large copies makes. */
    CHANGE_LIMIT = 1 << 20
};

static struct trace present_trace(struct recorder *recorder)
{
    return (struct trace){
        .source = &recorded_stops,
        .steps = recorder->steps.items,
        .count = recorder->steps.count,
        .stop_count = recorder->stop_count,
        .first = recorder->delivered,
        .chain = &recorder->chain,
        .position = recorder->process.machine.journal.changes.count,
    };
}

static bool is_first_pass(const struct recorder *recorder)
{
    return recorder->chain.log.file != NULL;
}

/**
 * The first pass needs the registers only where the chain may change. But a handler must get those
 * from before its instruction, which a fault may have begun to change.
 */
static void choose_when_to_read_registers(struct recorder *recorder)
{
    recorder->process.machine.reads_on_demand = is_first_pass(recorder) &&
                                                !recorder->recording->interrupt &&
                                                !signal_has_handlers(&recorder->process);
    machine_update_registers(&recorder->process.machine);
}

/** Hands out the steps so far, and forgets them. Returns false if the run is to end here. */
static bool end_trace(struct recorder *recorder)
{
    struct chain *chain = &recorder->chain;
    struct trace trace = present_trace(recorder);
    if (trace.stop_count && !recorder->hindsight.is_known && !is_first_pass(recorder))
        recorder->is_refused =
            begin_first_pass(&recorder->hindsight, chain, recorder->error) == PASS_FAILED;
    if (trace.stop_count && !recorder->is_refused && !is_first_pass(recorder)) {
        hindsight_apply(&recorder->hindsight, chain);
        chain->machine->journal.is_shared = true;
        recorder->recording->consume(recorder->recording->context, &trace);
    }
    trace_close_and_forget(&trace);
    choose_when_to_read_registers(recorder);
    recorder->steps.count = recorder->stop_count = 0;
    recorder->delivered += trace.count;
    chain->log.trace_start = chain->step;
    return is_first_pass(recorder) || !(recorder->is_refused || recorder->has_had_enough);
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
    if (!is_first_pass(recorder))
        note_saves(chain, done, recorder->steps.items[recorder->steps.count - 1].position);
    else if (done->is_syscall)
        choose_when_to_read_registers(recorder);
    if (done->loads_sp)
        chain_note_sp_load(chain, recorder->previous_sp);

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

static void add_step(struct recorder *recorder, const struct moment *moment)
{
    struct machine *machine = &recorder->process.machine;
    const struct site *site = moment->site;
    bool is_stop = is_chosen(recorder, moment);
    *VECTOR_ADD(&recorder->steps) = (struct step){
        .site = site,
        .npc = site->pc + site->instruction.size,
        .visit = site->visits,
        .position = (uint32_t)machine->journal.changes.count,
        .is_stop = is_stop,
    };
    recorder->stop_count += is_stop;
    recorder->chain.step++;
    recorder->previous = site;
    if (site->instruction.loads_sp) {
        machine_update_registers(machine);
        recorder->previous_sp = machine_register(machine, machine->arch->sp_register);
    }
}

static bool observe(void *context)
{
    struct recorder *recorder = context;
    struct machine *machine = &recorder->process.machine;
    if (!recorder->chain.entry_sp) {
        machine_update_registers(machine);
        recorder->chain.entry_sp =
            machine_register(machine, machine->arch->sp_register) + pushed_by_call(machine->arch);
    }
    recorder->failed = recorder->previous && !follow(recorder, machine->site);
    if (machine->image->runtime && !is_first_pass(recorder) && !recorder->failed &&
        !recorder->is_over)
        recorder->failed = !check_noted_locals(machine, recorder->chain.top, recorder->error);
    struct moment moment = present_moment(recorder);
    if (recorder->failed || recorder->is_over || signal_lands(recorder, &moment))
        return false;
    size_t length = recorder->recording->trace_length;
    bool is_full = recorder->steps.count == (length ? length : TRACE_LENGTH) ||
                   (machine->journal.memory_changes > CHANGE_LIMIT && recorder->steps.count > 0);
    if (is_full && !end_trace(recorder))
        return false;
    add_step(recorder, &moment);
    return true;
}

static bool run(struct recorder *recorder)
{
    const struct recording *recording = recorder->recording;
    struct machine *machine = &recorder->process.machine;
    machine->observe = observe;
    machine->observer = recorder;
    machine->instruction_limit = recording->instruction_limit;
    chain_init(&recorder->chain, machine);
    enum process_end end = run_through_signals(recorder);
    bool is_whole = recorder->has_had_enough || recorder->is_over || end == PROCESS_EXITED;
    // Walking a guest that runs away could take hours, and would end in the same error.
    recorder->is_refused |= !is_whole && (end == PROCESS_RAN_AWAY || recorder->chain.is_too_deep);
    if (is_first_pass(recorder))
        end_first_pass(&recorder->chain, recorder->is_refused ? recorder->error : NULL);

    struct trace last = present_trace(recorder);
    if (recording->kept) {
        recorder->kept = last;
        machine_retire(machine);
    } else {
        if (last.stop_count && !recorder->is_refused)
            recording->consume(recording->context, &last);
        trace_close(&last);
        chain_deinit(&recorder->chain);
    }
    return is_whole && !recorder->is_refused;
}

static void recorder_destroy(struct recorder *recorder)
{
    process_deinit(&recorder->process);
    hindsight_deinit(&recorder->hindsight);
    free(recorder->steps.items);
    free(recorder);
}

bool record(const struct recording *recording, struct error *error)
{
    struct recorder *recorder = allocate(1, sizeof *recorder);
    recorder->recording = recording;
    recorder->error = error;
    bool ok = process_init(&recorder->process, recording->image, recording->args, error);
    recorder->process.machine.view = recording->view;
    ok = ok && run(recorder);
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
