#include "emulated/record/chain.h"

#include <stdlib.h>

static void set_origin(struct chain *chain, struct origin origin)
{
    journal_set(&chain->machine->journal, &chain->origin.entry, origin.entry);
    journal_set(&chain->machine->journal, &chain->origin.landing, origin.landing);
}

static void set_top(struct chain *chain, struct true_frame *top)
{
    JOURNAL_SET_POINTER(&chain->machine->journal, chain->top, top);
}

/** Releases `frame` and its callers, up to but not including `end`. */
static void release(struct chain *chain, struct true_frame *frame, const struct true_frame *end)
{
    for (; frame != end; frame = frame->caller)
        journal_release_later(&chain->machine->journal, frame, 0);
}

void chain_init(struct chain *chain, struct machine *machine)
{
    uint64_t entry = machine->image->modules->entry;
    *chain = (struct chain){.machine = machine, .origin = {entry, entry}};
}

void chain_deinit(struct chain *chain)
{
    release(chain, chain->top, NULL);
    for (size_t i = 0; i < chain->suspended.capacity; i++)
        release(chain, chain->suspended.entries[i].value, NULL);
    map_deinit(&chain->suspended);
}

struct true_frame *chain_new_frame(const struct chain *chain, uint64_t pc, uint64_t sp)
{
    const struct machine *machine = chain->machine;
    struct true_frame *frame = allocate(1, sizeof *frame);
    frame->pc = pc;
    frame->sp = sp;
    frame->origin = chain->origin;
    frame->sp_before_load = chain->sp_before_load;
    frame->call_step = machine->instruction_count;
    for (size_t i = 0; i < machine->arch->callee_saved_count; i++)
        frame->registers[i] = machine_register(machine, machine->arch->callee_saved[i]);
    return frame;
}

static void enter_function(struct chain *chain)
{
    uint64_t pc = chain->machine->site->pc;
    set_origin(chain, (struct origin){pc, pc});
    chain->sp_before_load = 0;
}

bool chain_push(struct chain *chain, struct true_frame *frame, struct error *error)
{
    frame->caller = chain->top;
    frame->depth = chain->top ? chain->top->depth + 1 : 1;
    set_top(chain, frame);
    enter_function(chain);
    return frame->depth < DEPTH_LIMIT ||
           FAIL(error, "the stack passed the limit of %d frames at %s", DEPTH_LIMIT,
                image_describe(chain->machine->image, frame->call_pc).text);
}

void chain_tail_call(struct chain *chain)
{
    enter_function(chain);
    if (chain->top)
        journal_set(&chain->machine->journal, &chain->top->saved, 0);
}

static bool suspend(struct chain *chain, struct true_frame *top)
{
    release(chain, map_get(&chain->suspended, top->sp), NULL);
    map_put(&chain->suspended, top->sp, top);
    return chain->suspended.count <= SUSPENDED_LIMIT;
}

static bool caller_is_on_another_stack(const struct chain *chain, const struct true_frame *frame)
{
    const struct machine *machine = chain->machine;
    uint64_t bias = machine->arch->stack_bias;
    return frame->caller->sp < frame->sp || memory_find(machine->map, frame->caller->sp + bias) !=
                                                memory_find(machine->map, frame->sp + bias);
}

void chain_unwind_to(struct chain *chain, struct true_frame *frame)
{
    struct true_frame *innermost = chain->top;
    set_top(chain, frame->caller);
    set_origin(chain, frame->origin);
    chain->sp_before_load = frame->sp_before_load;

    // Frames on another stack are still intact. A coroutine that a call started may go on later.
    for (struct true_frame *inner = innermost; inner != frame;) {
        struct true_frame *caller = inner->caller;
        if (caller_is_on_another_stack(chain, inner) && chain->suspended.count < SUSPENDED_LIMIT) {
            JOURNAL_SET_POINTER(&chain->machine->journal, inner->caller, NULL);
            suspend(chain, innermost);
            innermost = caller;
        }
        inner = caller;
    }
    release(chain, innermost, frame->caller);
}

bool chain_switch(struct chain *chain, struct true_frame *other, struct error *error)
{
    struct true_frame *left = chain->top;
    set_top(chain, other);
    if (other)
        map_remove(&chain->suspended, other->sp);
    return !left || suspend(chain, left) ||
           FAIL(error, "the guest passed the limit of %d suspended contexts at %s", SUSPENDED_LIMIT,
                image_describe(chain->machine->image, chain->machine->site->pc).text);
}

void chain_note_saves(struct chain *chain, const struct instruction *instruction,
                      const struct change *changes, size_t count)
{
    struct machine *machine = chain->machine;
    const struct arch *arch = machine->arch;
    struct true_frame *top = chain->top;
    if (!top)
        return;
    uint64_t saved = top->saved;
    const void *slots[CALLEE_SAVED_LIMIT] = {0};
    if (instruction->opens_window)
        saved = (1UL << arch->callee_saved_count) - 1;
    for (uint64_t rest = instruction->may_read & ~saved; rest; rest &= rest - 1) {
        int index = __builtin_ctzl(rest);
        const uint64_t *live = &machine->registers.value[arch->callee_saved[index]].low;
        for (size_t i = 0; i < count && *live == top->registers[index]; i++) {
            if (changes[i].word != live && slot_holds(arch, changes[i].word, *live)) {
                saved |= 1UL << index;
                slots[index] = changes[i].word;
            }
        }
    }
    for (uint64_t rest = saved & ~top->saved; rest; rest &= rest - 1) {
        int index = __builtin_ctzl(rest);
        if (top->slots[index] != slots[index])
            JOURNAL_SET_POINTER(&machine->journal, top->slots[index], slots[index]);
    }
    journal_set(&machine->journal, &top->saved, saved);
}
