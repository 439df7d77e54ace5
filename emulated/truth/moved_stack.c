#include "emulated/truth/moved_stack.h"

/** True if the frame's part of the stack, `distance` away, has its return address. */
static bool holds_return_address(const struct guest *guest, const struct true_frame *frame,
                                 uint64_t distance)
{
    const struct arch *arch = guest->arch;
    size_t size = 0;
    const uint8_t *bytes =
        memory_span(guest->map, frame->sp + distance + arch->stack_bias, ACCESS_READ, &size);
    uint64_t extent = frame->caller->sp - frame->sp;
    for (size_t i = 0; bytes && extent <= size && i + arch->word_size <= extent;
         i += arch->word_size)
        if ((load_word(bytes + i, arch->word_size, arch->big_endian) & ~arch->mode_mask) +
                arch->return_offset ==
            frame->caller->pc)
            return true;
    return false;
}

static bool has_moved(const struct transfer_facts *facts, const struct true_frame *frame)
{
    if (frame->pc != facts->target->pc || !frame->caller)
        return false;
    uint64_t distance = facts->sp - frame->sp;
    if (frame->sp == frame->caller->sp && guest_resume_address(facts->guest) == frame->caller->pc)
        frame = frame->caller;
    for (; frame->caller; frame = frame->caller)
        if (!holds_return_address(facts->guest, frame, distance))
            return false;
    return true;
}

static struct landing seek_in(const struct transfer_facts *facts, struct true_frame *innermost)
{
    for (struct true_frame *frame = innermost; frame; frame = frame->caller)
        if (has_moved(facts, frame))
            return (struct landing){FIT_RESUMED, frame, innermost};
    return (struct landing){0};
}

struct landing seek_moved_frame(const struct transfer_facts *facts)
{
    struct landing landing = seek_in(facts, facts->chain->top);
    for (size_t i = 0; !landing.frame && i < facts->chain->threads.count; i++)
        landing = seek_in(facts, facts->chain->threads.items[i].top);
    struct suspended_cursor cursor = {0};
    while (!landing.frame && suspended_next(&facts->chain->suspended, &cursor))
        landing = seek_in(facts, cursor.innermost);
    return landing;
}

void move_frames(struct chain *chain, struct true_frame *frame, uint64_t sp)
{
    struct journal *journal = &chain->guest->journal;
    uint64_t start = frame->sp;
    uint64_t end = start;
    for (const struct true_frame *outer = frame; outer; outer = outer->caller)
        end = outer->sp;
    for (; frame; frame = frame->caller) {
        uint64_t *const places[] = {&frame->sp, &frame->entry_sp, &frame->sp_before_load,
                                    &frame->sp_at_tail_call};
        // Whoever moved the stack has also adjusted the pointers into it.
        for (size_t i = 0; i < COUNT_OF(places) + chain->guest->arch->callee_saved_count; i++) {
            uint64_t *word =
                i < COUNT_OF(places) ? places[i] : &frame->registers[i - COUNT_OF(places)];
            if (*word + sizeof *word >= start && *word <= end)
                journal_set(journal, word, *word + sp - start);
        }
        frame->lowest_sp = frame->sp;
    }
}
