#include "emulated/truth/recorder.h"

#include "emulated/truth/logical.h"
#include "emulated/truth/saves.h"
#include "emulated/truth/transfer.h"

#include <stdlib.h>

enum {
    /** A trace ends early at this many changes to memory, as a run of large copies makes. */
    CHANGE_LIMIT = 1 << 20
};

void recorder_init(struct recorder *recorder, struct guest *guest, struct trace_consumer consumer,
                   struct error *error)
{
    *recorder = (struct recorder){.consumer = consumer, .error = error, .phase = 1};
    chain_init(&recorder->chain, guest);
}

void recorder_deinit(struct recorder *recorder)
{
    chain_deinit(&recorder->chain);
    if (recorder->follower)
        recorder->runtime->close(recorder->follower);
    hindsight_deinit(&recorder->hindsight);
    free(recorder->steps.items);
}

struct moment recorder_moment(struct recorder *recorder)
{
    const struct true_frame *top = recorder->chain.top;
    return (struct moment){.site = recorder->chain.guest->thread->site,
                           .thread = recorder->chain.guest->thread->identity,
                           .chain = &recorder->chain,
                           .phase = &recorder->phase,
                           .signal_depth = top ? top->signal_depth : 0};
}

static struct step *last_step(struct recorder *recorder)
{
    return &recorder->steps.items[recorder->steps.count - 1];
}

/** Returns the transfer that has just reached its target, if any. */
static const struct site *completed_transfer(struct recorder *recorder, const struct site *site)
{
    const struct site *previous = recorder->previous;
    const struct site *delayed = recorder->delayed;
    recorder->delayed = NULL;
    if (delayed) {
        last_step(recorder)->npc = site->pc;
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
    if (chain->guest->thread->has_skipped)
        return true;
    // Stops come in runs, and one read costs less than two.
    if (last_step(recorder)->is_stop && recorder_notes_saves(recorder))
        thread_update_registers(chain->guest->thread, ALL_REGISTERS);
    if (recorder_notes_saves(recorder) &&
        (may_save_registers(recorder->unsaved, done) ||
         chain->guest->journal.memory_changes > recorder->memory_changes))
        note_saves(chain, done, last_step(recorder)->position);
    if (recorder->follower && !recorder->previous->module)
        return recorder->runtime->follow(recorder->follower, recorder->previous);
    if (done->loads_sp)
        chain_note_sp_load(chain, recorder->previous_sp);

    const struct site *transfer = completed_transfer(recorder, site);
    if (recorder->delayed && site->instruction.transfer != TRANSFER_NONE)
        return FAIL(recorder->error, "cannot follow the jump in the delay slot at %s",
                    image_describe(chain->guest->image, site->pc).text);
    if (!transfer) {
        follow_plain_instruction(chain);
        return true;
    }
    recorder->is_over = !chain->top && transfer->instruction.transfer == TRANSFER_RETURN &&
                        site->instruction.size == 0;
    return !recorder->is_over && follow_transfer(chain, transfer, recorder->error);
}

static uint64_t present_sp(const struct guest *guest)
{
    thread_update_registers(guest->thread, 1UL << guest->arch->sp_register);
    return guest_register(guest, guest->arch->sp_register);
}

static void look_for_runtime(struct recorder *recorder)
{
    const struct memory_map *map = recorder->chain.guest->map;
    recorder->seen_map = map->serial;
    if (!recorder->host)
        return;
    for (size_t i = 0; i < map->count; i++) {
        const struct module *module = map->mappings[i].module;
        for (size_t j = 0; module && !recorder->follower && live_runtimes[j]; j++) {
            recorder->follower =
                live_runtimes[j]->open(&recorder->chain, module, recorder->host, recorder->error);
            recorder->runtime = live_runtimes[j];
        }
    }
    if (recorder->follower)
        recorder->host->found(recorder->host->context, recorder->runtime->name);
}

bool recorder_arrive(struct recorder *recorder)
{
    const struct guest *guest = recorder->chain.guest;
    if (!recorder->chain.entry_sp)
        recorder->chain.entry_sp = present_sp(guest) + pushed_by_call(guest->arch);
    const struct site *previous = recorder->previous;
    if (previous && !follow(recorder, guest->thread->site))
        return false;
    if (recorder->follower)
        return guest->thread->site->module || (previous && !previous->module) ||
               recorder->runtime->arrive(recorder->follower, previous);
    if (guest->map->serial != recorder->seen_map)
        look_for_runtime(recorder);
    if (!guest->image->runtime || chain_is_in_first_pass(&recorder->chain))
        return true;
    thread_update_registers(guest->thread, ALL_REGISTERS);
    return check_noted_locals(guest, recorder->chain.top, recorder->error);
}

static struct trace present_trace(struct recorder *recorder)
{
    return (struct trace){
        .source = &recorded_stops,
        .steps = recorder->steps.items,
        .count = recorder->steps.count,
        .stop_count = recorder->is_refused ? 0 : recorder->stop_count,
        .first = recorder->delivered,
        .chain = &recorder->chain,
        .position = recorder->chain.guest->journal.changes.count,
    };
}

/** Hands out the steps so far, and forgets them. Returns false if the run is to end here. */
static bool end_trace(struct recorder *recorder)
{
    struct chain *chain = &recorder->chain;
    if (recorder->stop_count && !recorder->hindsight.is_known &&
        !chain_is_in_first_pass(&recorder->chain))
        recorder->is_refused =
            begin_first_pass(&recorder->hindsight, chain, recorder->error) == PASS_FAILED;
    struct trace trace = present_trace(recorder);
    if (trace.stop_count && !chain_is_in_first_pass(&recorder->chain)) {
        hindsight_apply(&recorder->hindsight, chain);
        chain->guest->journal.is_shared = true;
        recorder->consumer.consume(recorder->consumer.context, &trace);
    }
    trace_close_and_forget(&trace);
    recorder->steps.count = recorder->stop_count = 0;
    recorder->delivered += trace.count;
    chain->log.trace_start = chain->step;
    recorder->must_ask = true;
    return chain_is_in_first_pass(&recorder->chain) ||
           !(recorder->is_refused || recorder->has_had_enough);
}

/** Brings up to date what is otherwise looked at only where the chain may change. */
static void settle(struct recorder *recorder)
{
    struct thread *thread = recorder->chain.guest->thread;
    thread_update_registers(thread, ALL_REGISTERS);
    if (recorder->follower && !thread->site->module)
        recorder->runtime->arrive(recorder->follower, NULL);
}

static void settle_last_step(struct recorder *recorder)
{
    if (!recorder->follower && chain_is_in_first_pass(&recorder->chain))
        return;
    settle(recorder);
    last_step(recorder)->position = (uint32_t)recorder->chain.guest->journal.changes.count;
}

/** Makes the last step a stop, if the consumer chooses it. */
static void offer(struct recorder *recorder, const struct moment *moment)
{
    enum choice choice = recorder->has_had_enough
                             ? CHOICE_IGNORE
                             : recorder->consumer.choose(recorder->consumer.context, moment);
    recorder->has_had_enough |= choice == CHOICE_ENOUGH;
    recorder->must_ask = choice != CHOICE_IGNORE;
    if (choice == CHOICE_IGNORE && !moment->is_fault)
        recorder->chain.guest->thread->site->ignored_in = recorder->phase;
    if (choice == CHOICE_STOP && !moment->is_stop_already) {
        // After a fault, Unicorn's registers may be partly changed.
        if (!moment->is_fault || recorder->follower)
            settle_last_step(recorder);
        last_step(recorder)->is_stop = true;
        recorder->stop_count++;
    }
}

static bool is_at_ease(const struct recorder *recorder, const struct site *site)
{
    const struct chain *chain = &recorder->chain;
    const struct instruction *instruction = &site->instruction;
    return !recorder->must_ask && !recorder->delayed && !instruction->has_delay_slot &&
           !instruction->loads_sp && !may_save_registers(recorder->unsaved, instruction) &&
           !(chain->top && chain->top->may_be_void) && !chain->guest->image->runtime;
}

bool recorder_step(struct recorder *recorder)
{
    struct chain *chain = &recorder->chain;
    const struct journal *journal = &chain->guest->journal;
    const struct site *site = chain->guest->thread->site;
    bool is_full = recorder->steps.count == recorder->consumer.trace_length ||
                   (journal->memory_changes > CHANGE_LIMIT && recorder->steps.count > 0);
    if (is_full && !end_trace(recorder))
        return false;
    if (site->instruction.loads_sp)
        recorder->previous_sp = present_sp(chain->guest);
    recorder->unsaved = recorder_notes_saves(recorder) ? unsaved_of(chain) : (struct unsaved){0};
    recorder->memory_changes =
        recorder->unsaved.return_address ? journal->memory_changes : CHANGE_LIMIT;
    if (site->instruction.may_read & recorder->unsaved.registers)
        prepare_for_saves(chain, &site->instruction);

    bool is_ignored =
        site->ignored_in == recorder->phase && recorder->previous && !recorder->must_ask;
    recorder->steps.items = grow(recorder->steps.items, &recorder->steps.capacity,
                                 recorder->steps.count + 1, sizeof(struct step));
    recorder_add_step(recorder, site, journal);
    if (!is_ignored) {
        struct moment moment = recorder_moment(recorder);
        offer(recorder, &moment);
    }
    chain->step++;
    recorder->must_ask |= site->instruction.is_syscall;
    recorder->is_at_ease = is_at_ease(recorder, site);
    return true;
}

struct moment recorder_fault(struct recorder *recorder, uint64_t npc)
{
    if (recorder->follower)
        settle_last_step(recorder);
    struct moment moment = recorder_moment(recorder);
    moment.is_fault = true;
    moment.is_stop_already = last_step(recorder)->is_stop;
    offer(recorder, &moment);
    last_step(recorder)->npc = npc;
    return moment;
}

/** A handler has two frames above it: the trampoline's, and the one that was interrupted. */
bool recorder_signal_entered(struct recorder *recorder, const struct signal_frame *signal,
                             const struct registers *interrupted, uint64_t handler,
                             bool is_injected)
{
    struct chain *chain = &recorder->chain;
    const struct arch *arch = chain->guest->arch;
    struct true_frame *frame = chain_new_interrupted_frame(chain, signal->pc, interrupted);
    frame->npc = signal->npc;
    frame->signal_base = signal->base;
    frame->signal_size = signal->size;
    frame->signal_depth += is_injected;
    frame->has_faulted = is_injected && signal->is_fault;
    frame->delayed = recorder->delayed;
    recorder->previous = recorder->delayed = NULL;
    uint64_t sp =
        signal->base + signal->sp_offset + arch->signals->trampoline_sp_offset - arch->stack_bias;
    uint64_t trampoline = signal->trampoline & ~arch->mode_mask;
    return chain_push(chain, frame, trampoline, recorder->error) &&
           chain_push(chain, chain_new_frame(chain, trampoline, sp), handler & ~arch->mode_mask,
                      recorder->error);
}

bool recorder_signal_left(struct recorder *recorder, const struct signal_frame *signal)
{
    struct chain *chain = &recorder->chain;
    struct true_frame *frame = chain->top;
    while (frame && !(frame->interrupted && frame->signal_base == signal->base))
        frame = frame->caller;
    if (!frame)
        return FAIL(recorder->error,
                    "cannot follow the signal return at %s: no signal made its frame",
                    image_describe(chain->guest->image, chain->guest->thread->site->pc).text);
    recorder->previous = NULL;
    recorder->delayed = signal->pc == frame->pc ? frame->delayed : NULL;
    recorder->is_resuming = frame->signal_depth > (frame->caller ? frame->caller->signal_depth : 0);
    recorder->is_over = frame->has_faulted && signal->pc == frame->pc;
    uint64_t pc = frame->pc;
    if (recorder->follower && pc != signal->pc && frame->origin.source) {
        chain_unwind_to(chain, frame);
        return recorder->runtime->redirect(recorder->follower, pc, signal->pc);
    }
    return follow_signal_return(chain, frame, signal->pc, recorder->error) && !recorder->is_over;
}

bool recorder_pause(struct recorder *recorder)
{
    bool goes_on = recorder_arrive(recorder);
    settle(recorder);
    recorder->previous = NULL;
    return goes_on;
}

void recorder_thread_started(struct recorder *recorder)
{
    chain_add_thread(&recorder->chain);
}

void recorder_switch_thread(struct recorder *recorder, uint32_t next, bool has_old_ended)
{
    recorder->previous = NULL;
    chain_switch_thread(&recorder->chain, next, has_old_ended);
}

const struct true_frame *recorder_top_of(const struct recorder *recorder, uint32_t number)
{
    const struct chain *chain = &recorder->chain;
    return number == chain->guest->thread->identity->number ? chain->top
                                                            : chain->threads.items[number - 1].top;
}

bool recorder_finish(struct recorder *recorder, enum run_end end, struct trace *last)
{
    bool is_whole = recorder->has_had_enough || recorder->is_over || end == RUN_EXITED;
    // Walking a guest that runs away could take hours, and would end in the same error.
    recorder->is_refused |= !is_whole && (end == RUN_RAN_AWAY || recorder->chain.is_too_deep);
    if (chain_is_in_first_pass(&recorder->chain))
        end_first_pass(&recorder->chain, recorder->is_refused ? recorder->error : NULL);
    *last = present_trace(recorder);
    return is_whole && !recorder->is_refused;
}
