#include "emulated/truth/chain.h"

#include "support/random.h"

#include <stdlib.h>

const struct source_note unknown_source = {.kind = KIND_STUB};

static void set_origin(struct chain *chain, struct origin origin)
{
    journal_set(&chain->guest->journal, &chain->origin.entry, origin.entry);
    journal_set(&chain->guest->journal, &chain->origin.landing, origin.landing);
    if (chain->origin.source != origin.source)
        JOURNAL_SET_POINTER(&chain->guest->journal, chain->origin.source, origin.source);
}

static void set_top(struct chain *chain, struct true_frame *top)
{
    JOURNAL_SET_POINTER(&chain->guest->journal, chain->top, top);
}

/** Releases `frame` and its callers, up to but not including `end`. */
static void release(struct chain *chain, struct true_frame *frame, const struct true_frame *end)
{
    struct journal *journal = &chain->guest->journal;
    for (; frame != end; frame = frame->caller) {
        log_call(&chain->log, frame);
        if (frame->saves) {
            JOURNAL_SET_POINTER(journal, frame->saves->owner, NULL);
            *VECTOR_ADD(&chain->spare_saves) = frame->saves;
        }
        journal_release_later(journal, frame, 0);
    }
}

static uint64_t frame_registers_of(const struct arch *arch)
{
    uint64_t mask =
        register_mask_of(arch, arch->sp_register) | register_mask_of(arch, arch->fp_register) |
        register_mask_of(arch, arch->link_register) |
        (arch->second_link_register ? register_mask_of(arch, arch->second_link_register) : 0);
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        mask |= register_mask_of(arch, arch->callee_saved[i]);
    return mask;
}

void chain_init(struct chain *chain, struct guest *guest)
{
    *chain = (struct chain){.guest = guest,
                            .frame_registers = frame_registers_of(guest->arch),
                            .origin = {guest->entry, guest->entry, NULL},
                            .step = 1};
    chain_add_thread(chain);
}

void chain_deinit(struct chain *chain)
{
    release(chain, chain->top, NULL);
    for (struct suspended_cursor cursor = {0}; suspended_next(&chain->suspended, &cursor);)
        release(chain, cursor.innermost, NULL);
    for (size_t i = 0; i < chain->threads.count; i++)
        release(chain, chain->threads.items[i].top, NULL);
    free(chain->threads.items);
    suspended_deinit(&chain->suspended);
    map_deinit(&chain->handler_places);
    free((void *)chain->spare_saves.items);
    numbering_deinit(&chain->numbering);
}

static struct true_frame *fill_frame(const struct chain *chain, struct true_frame *frame,
                                     const struct registers *registers)
{
    const struct arch *arch = chain->guest->arch;
    frame->origin = chain->origin;
    frame->sp_before_load = chain->sp_before_load;
    frame->entry_sp = chain->entry_sp;
    frame->call_step = chain->step;
    frame->is_unknown = chain_is_unknown(chain);
    frame->signal_depth = chain->top ? chain->top->signal_depth : 0;
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        frame->registers[i] = registers->value[arch->callee_saved[i]].low;
    return frame;
}

struct true_frame *chain_new_frame(const struct chain *chain, uint64_t pc, uint64_t sp)
{
    struct true_frame *frame = allocate(1, sizeof *frame);
    frame->pc = pc;
    frame->sp = sp;
    return fill_frame(chain, frame, &chain->guest->thread->registers);
}

struct true_frame *chain_new_interrupted_frame(const struct chain *chain, uint64_t pc,
                                               const struct registers *registers)
{
    // One block, so that it is released like any other frame.
    struct {
        struct true_frame frame;
        struct registers registers;
    } *block = allocate(1, sizeof *block);
    block->registers = *registers;
    block->frame.interrupted = &block->registers;
    block->frame.pc = pc;
    block->frame.sp = registers->value[chain->guest->arch->sp_register].low;
    return fill_frame(chain, &block->frame, registers);
}

void chain_enter(struct chain *chain, struct origin origin, uint64_t entry_sp)
{
    set_origin(chain, origin);
    journal_set(&chain->guest->journal, &chain->sp_before_load, 0);
    chain->entry_sp = entry_sp;
    chain->loaded_sp = 0;
}

void chain_note_sp_load(struct chain *chain, uint64_t old_sp)
{
    struct guest *guest = chain->guest;
    thread_update_registers(guest->thread, 1UL << guest->arch->sp_register);
    chain->loaded_sp = guest_register(guest, guest->arch->sp_register);
    if (!chain->sp_before_load)
        journal_set(&guest->journal, &chain->sp_before_load, old_sp);
}

static void link_to_top(const struct chain *chain, struct true_frame *frame)
{
    frame->caller = chain->top;
    frame->depth = chain->top ? chain->top->depth + 1 : 1;
    frame->lowest_sp = frame->sp;
    if (frame->sp_before_load && frame->sp_before_load < frame->lowest_sp)
        frame->lowest_sp = frame->sp_before_load;
    if (chain->top && chain->top->lowest_sp < frame->lowest_sp)
        frame->lowest_sp = chain->top->lowest_sp;
}

bool chain_push(struct chain *chain, struct true_frame *frame, uint64_t entry, struct error *error)
{
    link_to_top(chain, frame);
    frame->call_number = ++chain->call_count;
    set_top(chain, frame);
    chain_enter(chain, (struct origin){entry, entry, NULL}, frame->sp);
    chain->is_too_deep = frame->depth >= DEPTH_LIMIT;
    return !chain->is_too_deep ||
           FAIL(error, "the stack passed the limit of %d frames at %s", DEPTH_LIMIT,
                image_describe(chain->guest->image, frame->call_pc).text);
}

static void forget_saved_registers(struct journal *journal, struct saves *saves)
{
    journal_set(journal, &saves->registers, 0);
    if (saves->return_slot)
        JOURNAL_SET_POINTER(journal, saves->return_slot, NULL);
}

struct saves *chain_saves_of(struct chain *chain, struct true_frame *frame)
{
    if (frame->saves)
        return frame->saves;
    struct journal *journal = &chain->guest->journal;
    frame->saves = chain->spare_saves.count
                       ? chain->spare_saves.items[--chain->spare_saves.count]
                       : arena_allocate(&chain->guest->arena, 1, sizeof *frame->saves);
    JOURNAL_SET_POINTER(journal, frame->saves->owner, frame);
    forget_saved_registers(journal, frame->saves);
    journal_set(journal, &frame->saves->has_window, 0);
    return frame->saves;
}

void chain_tail_call(struct chain *chain, uint64_t entry_sp)
{
    uint64_t entry = chain->guest->thread->site->pc;
    chain_enter(chain, (struct origin){entry, entry, NULL}, entry_sp);
    if (chain->top && chain->top->saves)
        forget_saved_registers(&chain->guest->journal, chain->top->saves);
}

static void suspend(struct chain *chain, struct true_frame *innermost)
{
    release(chain, suspended_add(&chain->suspended, chain->guest, innermost), NULL);
}

const struct handler_place *chain_find_handler_place(const struct chain *chain, uint64_t pc,
                                                     uint64_t sp)
{
    return map_get(&chain->handler_places, mix_bits(pc) ^ sp);
}

void chain_note_handler_place(struct chain *chain, const struct true_frame *frame)
{
    if (!frame->caller || !is_trampoline(frame->caller) || frame->signal_depth ||
        chain_find_handler_place(chain, frame->pc, frame->sp))
        return;
    const struct handler_place place = {frame->origin, frame->entry_sp};
    map_put(&chain->handler_places, mix_bits(frame->pc) ^ frame->sp,
            arena_copy(&chain->guest->arena, &place, sizeof place));
}

/** The heap, or a module's data, may be several mappings in a row. */
static bool continues_into_next(const struct memory_map *map, const struct mapping *mapping)
{
    const struct mapping *next = mapping + 1;
    return next < map->mappings + map->count && next->start == mapping->end &&
           next->access == mapping->access &&
           (next->allocation == mapping->allocation ||
            (mapping->name[0] && strcmp(next->name, mapping->name) == 0));
}

bool chain_is_on_entry_stack(const struct chain *chain, const struct true_frame *frame)
{
    if (frame->sp > frame->entry_sp)
        return false;
    const struct memory_map *map = chain->guest->map;
    uint64_t bias = chain->guest->arch->stack_bias;
    // An sp may be the very end of its stack.
    const struct mapping *own = memory_find(map, frame->sp + bias - 1);
    const struct mapping *entered = memory_find(map, frame->entry_sp + bias - 1);
    while (own && own != entered && continues_into_next(map, own))
        own++;
    return own == entered;
}

static bool may_have_switched_stacks(const struct chain *chain, const struct true_frame *frame)
{
    return !chain_is_on_entry_stack(chain, frame) ||
           frame->sp_before_load > frame->sp + STACK_SWITCH_DISTANCE;
}

/** True if the guest is back on the stack that the frame's function had left before its call. */
static bool is_back_from_other_stack(const struct chain *chain, const struct true_frame *frame)
{
    if (!frame->sp_before_load || frame->interrupted)
        return false;
    uint64_t sp = guest_register(chain->guest, chain->guest->arch->sp_register);
    return sp != frame->sp && sp >= frame->sp_before_load && sp < frame->entry_sp;
}

void chain_unwind_to(struct chain *chain, struct true_frame *frame)
{
    struct journal *journal = &chain->guest->journal;
    struct true_frame *innermost = chain->top;
    set_top(chain, frame->caller);
    set_origin(chain, frame->origin);
    journal_set(journal, &chain->sp_before_load, frame->sp_before_load);
    chain->entry_sp = frame->entry_sp;
    chain->loaded_sp = 0;

    // Frames on another stack are still intact. A coroutine that a call started may go on later.
    const struct true_frame *end = frame->caller;
    const struct true_frame *last =
        innermost != frame && is_back_from_other_stack(chain, frame) ? end : frame;
    for (struct true_frame *inner = innermost; inner != last;) {
        struct true_frame *caller = inner->caller;
        inner->numbered_in = 0; // If it goes on, it does so without these callers.
        if (inner->call_number && may_have_switched_stacks(chain, inner) &&
            chain->suspended.by_sp.count < SUSPENDED_LIMIT) {
            JOURNAL_SET_POINTER(journal, inner->caller, NULL);
            suspend(chain, innermost);
            innermost = caller;
        }
        inner = caller;
    }
    release(chain, innermost, end);
}

bool chain_switch(struct chain *chain, const struct site *from, struct true_frame *other,
                  struct error *error)
{
    uint64_t sp = chain->sp_before_load ? chain->sp_before_load
                                        : chain->entry_sp - pushed_by_call(chain->guest->arch);
    struct true_frame *waiting = chain_new_frame(chain, from->pc + from->instruction.size, sp);
    waiting->call_pc = from->pc;
    link_to_top(chain, waiting);
    if (other)
        suspended_remove(&chain->suspended, other);
    suspend(chain, waiting);
    set_top(chain, other);
    chain->running_since = chain->step;
    return chain->suspended.by_sp.count <= SUSPENDED_LIMIT ||
           FAIL(error, "the guest passed the limit of %d suspended contexts at %s", SUSPENDED_LIMIT,
                image_describe(chain->guest->image, chain->guest->thread->site->pc).text);
}

void chain_add_thread(struct chain *chain)
{
    *VECTOR_ADD(&chain->threads) =
        (struct thread_chain){.origin = chain->origin, .running_since = chain->step};
}

void chain_switch_thread(struct chain *chain, uint32_t next, bool has_old_ended)
{
    if (has_old_ended)
        release(chain, chain->top, NULL);
    else
        chain->threads.items[chain->guest->thread->identity->number - 1] = (struct thread_chain){
            chain->top,       chain->origin,       chain->entry_sp, chain->sp_before_load,
            chain->loaded_sp, chain->running_since};
    struct thread_chain *own = &chain->threads.items[next - 1];
    set_top(chain, own->top);
    chain_enter(chain, own->origin, own->entry_sp);
    journal_set(&chain->guest->journal, &chain->sp_before_load, own->sp_before_load);
    chain->loaded_sp = own->loaded_sp;
    chain->running_since = own->running_since;
    own->top = NULL;
}

struct true_frame *chain_take_from_thread(struct chain *chain, struct true_frame *innermost,
                                          struct true_frame *frame)
{
    for (size_t i = 0; i < chain->threads.count; i++) {
        struct true_frame **link = &chain->threads.items[i].top;
        if (*link != innermost)
            continue;
        for (; *link != frame; link = &(*link)->caller)
            (*link)->numbered_in = 0;
        if (frame == innermost)
            *link = NULL;
        else
            JOURNAL_SET_POINTER(&chain->guest->journal, *link, NULL);
        suspend(chain, frame);
        return frame;
    }
    return innermost;
}
