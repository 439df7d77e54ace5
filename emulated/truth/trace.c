#include "emulated/truth/trace.h"

#include "emulated/guest/register_windows.h"

#include <stdlib.h>

/** True if the changes up to `position` are all to registers that no save area depends on. */
static bool windows_stay(const struct trace *trace, size_t position)
{
    const struct guest *guest = trace->chain->guest;
    for (size_t i = trace->position; i < position; i++) {
        size_t offset = (uintptr_t)guest->journal.changes.items[i].word -
                        (uintptr_t)guest->thread->registers.value;
        size_t number = offset / sizeof(struct register_value);
        if (number >= guest->arch->callee_saved[0] || number == guest->arch->sp_register)
            return false;
    }
    return position >= trace->position;
}

static void move_to(struct trace *trace, size_t position)
{
    struct journal *journal = &trace->chain->guest->journal;
    if (!trace->is_one_way)
        journal_move(journal, trace->position, position);
    else if (position >= trace->position)
        journal_redo_for_good(journal, trace->position, position);
    else
        abort();
    trace->position = position;
}

static void unflush_windows(struct trace *trace)
{
    overlay_remove(&trace->flushed_windows);
    trace->has_whole_windows = false;
}

static void move_and_flush_windows(struct trace *trace, size_t position)
{
    const struct guest *guest = trace->chain->guest;
    bool is_needless = trace->has_whole_windows && windows_stay(trace, position);
    if (!is_needless)
        unflush_windows(trace);
    move_to(trace, position);
    if (!is_needless)
        trace->has_whole_windows =
            guest->arch->register_windows->flush(guest, &trace->flushed_windows);
}

static void start_from_context(struct snapshot *snapshot)
{
    const struct true_frame *frame = snapshot->top;
    while (frame && !frame->interrupted)
        frame = frame->caller;
    if (!frame)
        return;
    snapshot->pc = frame->pc;
    snapshot->npc = frame->npc;
    snapshot->mode = (uint8_t)(snapshot_pointer_to(snapshot, frame->pc) - frame->pc);
    snapshot->registers = frame->interrupted;
    snapshot->top = frame->caller;
    snapshot->origin = frame->origin;
    snapshot->sp_before_load = frame->sp_before_load;
}

static void seek(struct trace *trace, size_t index, struct snapshot *snapshot)
{
    const struct step *step = &trace->steps[index];
    const struct guest *guest = trace->chain->guest;
    bool has_windows = guest->arch->register_windows != NULL;
    if (has_windows && !guest->view.windows_are_live)
        move_and_flush_windows(trace, step->position);
    else
        move_to(trace, step->position);
    *snapshot = (struct snapshot){
        .arch = guest->arch,
        .image = guest->image,
        .pc = step->site->pc,
        .npc = step->npc,
        .mode = step->site->mode,
        .visit = step->visit,
        .thread = guest->thread_count > 1 ? guest->thread->identity : NULL,
        .registers = &guest->thread->registers,
        .map = guest->map,
        .moment = guest->journal.forgotten + step->position,
        .guest = guest,
        .step = trace->first + index + 1,
        .top = trace->chain->top,
        .origin = trace->chain->origin,
        .sp_before_load = trace->chain->sp_before_load,
        .may_lack_windows = has_windows && !trace->has_whole_windows,
    };
    if (guest->view.walks_from_context)
        start_from_context(snapshot);
}

static void go_to_first_stop(struct trace *trace)
{
    for (size_t i = 0; i < trace->count; i++) {
        if (trace->steps[i].is_stop) {
            unflush_windows(trace);
            move_to(trace, trace->steps[i].position);
            return;
        }
    }
}

const struct stop_source recorded_stops = {seek, go_to_first_stop};

void trace_close(struct trace *trace)
{
    unflush_windows(trace);
    move_to(trace, trace->chain->guest->journal.changes.count);
}

void trace_close_and_forget(struct trace *trace)
{
    struct journal *journal = &trace->chain->guest->journal;
    trace->is_one_way = true;
    trace_close(trace);
    journal_forget(journal);
}
