#include "hotspot/frame.h"

#include <inttypes.h>

bool hs_find_register(struct hs_walk *walk, const struct hs_frame *frame, uint32_t number,
                      uint64_t *value)
{
    struct truestack_walk *host = walk->guest.host;
    struct truestack_register first;
    if (unwind_set_has(&frame->state.known, number)) {
        *value = frame->state.registers[number];
        return true;
    }
    if (walk->native->depth != 0 || walk->native->frame != &frame->state ||
        !host->read_register(host, number, &first))
        return false;
    *value = first.low;
    return true;
}

uint64_t hs_register(struct hs_walk *walk, const struct hs_frame *frame, uint32_t number)
{
    uint64_t value = 0;
    if (!hs_find_register(walk, frame, number, &value))
        hs_fail(&walk->guest, "the frame needs register %u, which is unknown", number);
    return value;
}

void hs_resume_at(const struct hs_walk *walk, struct unwind_frame *caller, uint64_t pc, uint64_t sp)
{
    caller->pc = pc;
    caller->interrupted = false;
    caller->signing_mask = walk->native->frame->signing_mask;
    caller->known = (struct unwind_set){0};
    unwind_frame_set(caller, walk->guest.host->target->sp_register, sp);
}

void hs_pass_register(const struct hs_frame *frame, struct unwind_frame *caller, uint32_t number)
{
    if (unwind_set_has(&frame->state.known, number))
        unwind_frame_set(caller, number, frame->state.registers[number]);
}

uint64_t hs_stack_pointer_in(struct hs_walk *walk, uint64_t fp, int index)
{
    uint64_t word = hs_slot(walk, fp, index);
    return word && walk->structs->version >= HS_RELATIVE_LAST_SP ? fp + word * HS_WORD : word;
}

bool hs_is_entry_frame(struct hs_walk *walk, const struct hs_frame *frame)
{
    return frame->code == HS_ROUTINES &&
           frame->state.pc == hs_word(&walk->guest, walk->structs->statics.call_stub_return);
}

void hs_leave_by_record(struct hs_walk *walk, uint64_t record, uint64_t sp,
                        struct unwind_frame *caller)
{
    hs_resume_at(walk, caller, hs_slot(walk, record, 1), sp);
    unwind_frame_set(caller, walk->guest.host->target->fp_register, hs_slot(walk, record, 0));
    walk->reached = record + HS_WORD;
}

uint64_t hs_end_of_stack(const struct truestack_walk *host, uint64_t address)
{
    for (size_t i = 0; i < host->mapping_count; i++) {
        const struct truestack_mapping *mapping = &host->mappings[i];
        if (address >= mapping->start && address < mapping->end)
            return mapping->access & TRUESTACK_WRITABLE ? mapping->end : 0;
    }
    return 0;
}

void hs_cannot_tell(struct hs_walk *walk, const struct hs_frame *frame)
{
    hs_fail(&walk->guest, "nothing says how the frame stands at 0x%" PRIx64 ", in %s",
            frame->state.pc, frame->blob.name);
}
