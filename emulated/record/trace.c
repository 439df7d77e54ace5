#include "emulated/record/trace.h"

static void move_to(struct trace *trace, size_t position)
{
    journal_roll_back(&trace->view);
    journal_move(&trace->chain->machine->journal, trace->position, position);
    trace->position = position;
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
    snapshot->registers = frame->interrupted;
    snapshot->top = frame->caller;
    snapshot->origin = frame->origin;
    snapshot->sp_before_load = frame->sp_before_load;
}

void trace_seek(struct trace *trace, size_t index, struct snapshot *snapshot)
{
    if (trace->stored) {
        *snapshot = *trace->stored;
        return;
    }
    const struct step *step = &trace->steps[index];
    const struct machine *machine = trace->chain->machine;
    move_to(trace, step->position);
    if (machine->arch->cpu->flush_windows && !machine->image->windows_are_live)
        machine->arch->cpu->flush_windows(machine, &trace->view);
    *snapshot = (struct snapshot){
        .arch = machine->arch,
        .image = machine->image,
        .pc = step->site->pc,
        .npc = step->npc,
        .visit = step->visit,
        .registers = &machine->registers,
        .map = machine->map,
        .moment = machine->journal.forgotten + step->position,
        .machine = machine,
        .step = trace->first + index + 1,
        .top = trace->chain->top,
        .origin = trace->chain->origin,
        .sp_before_load = trace->chain->sp_before_load,
    };
    if (machine->image->walks_from_context)
        start_from_context(snapshot);
}

void trace_close(struct trace *trace)
{
    move_to(trace, trace->chain->machine->journal.changes.count);
    journal_deinit(&trace->view);
}
