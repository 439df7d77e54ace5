#include "emulated/record/trace.h"

static void move_to(struct trace *trace, size_t position)
{
    journal_roll_back(&trace->view);
    journal_move(&trace->chain->machine->journal, trace->position, position);
    trace->position = position;
}

void trace_seek(struct trace *trace, size_t index, struct snapshot *snapshot)
{
    const struct step *step = &trace->steps[index];
    const struct machine *machine = trace->chain->machine;
    move_to(trace, step->position);
    if (machine->arch->cpu->flush_windows && !machine->image->windows_are_live)
        machine->arch->cpu->flush_windows(machine, &trace->view);
    *snapshot = (struct snapshot){
        .arch = machine->arch,
        .image = machine->image,
        .pc = step->pc,
        .npc = step->npc,
        .visit = step->visit,
        .registers = &machine->registers,
        .map = machine->map,
        .machine = machine,
        .step = trace->first + index + 1,
        .top = trace->chain->top,
        .origin = trace->chain->origin,
    };
}

void trace_close(struct trace *trace)
{
    move_to(trace, trace->chain->machine->journal.changes.count);
    journal_deinit(&trace->view);
}
