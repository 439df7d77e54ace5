#include "emulated/truth/snapshot.h"

#include "emulated/truth/logical.h"

#include <stdlib.h>

bool snapshot_changes_since(const struct snapshot *snapshot, uint64_t moment,
                            const struct change **changes, size_t *count)
{
    const struct journal *journal = snapshot->guest ? &snapshot->guest->journal : NULL;
    uint64_t first = moment < snapshot->moment ? moment : snapshot->moment;
    uint64_t last = moment < snapshot->moment ? snapshot->moment : moment;
    if (!journal || first < journal->forgotten ||
        last - journal->forgotten > journal->changes.count)
        return false;
    *count = last - first;
    *changes = *count ? &journal->changes.items[first - journal->forgotten] : NULL;
    return true;
}

bool snapshot_has_seen_call_to_resume_at(const struct snapshot *snapshot, uint64_t address)
{
    const struct site *site = snapshot->guest ? guest_find_site(snapshot->guest, address) : NULL;
    return site && site->call_pc && site->first_call_step <= snapshot->step;
}

/**
 * A callee that returns shows what it preserves. One that does not, or not within the recorder's
 * sight, answers for a register as long as it keeps the value: in place, or where it saved it.
 */
static uint32_t unjudged_registers(const struct arch *arch, const struct true_frame *frame,
                                   const struct truth_entry *callee)
{
    if (frame->returned || frame->interrupted)
        return frame->changed;
    if (frame_saves(frame)->has_window)
        return frame->changed;
    uint32_t unjudged = 0;
    for (size_t i = 0; i < arch->callee_saved_count; i++) {
        uint32_t bit = 1U << i;
        uint64_t value = frame->registers[i];
        bool is_kept =
            frame_saves(frame)->registers & bit
                ? slot_holds(arch, frame_saves(frame)->slots[i], arch->callee_saved[i], value)
                : callee->frame->registers[i] == value && !(callee->unjudged & bit);
        unjudged |= is_kept ? 0 : bit;
    }
    return unjudged;
}

const struct convention *snapshot_convention(const struct snapshot *snapshot,
                                             const struct true_frame *frame)
{
    const struct module *module =
        memory_module_at(snapshot->map, frame->call_pc ? frame->call_pc : frame->pc);
    return module ? module->convention : &snapshot->image->arch->convention;
}

/** What the callee's convention does not preserve, and what it lets through from such a callee. */
static uint32_t unpreserved_registers(const struct snapshot *snapshot,
                                      const struct true_frame *frame,
                                      const struct truth_entry *callee)
{
    uint32_t tracked = (1U << snapshot->arch->callee_saved_count) - 1;
    if (callee->frame->origin.source && !frame->interrupted)
        return tracked;
    if (snapshot->image->live_runtime && !frame->interrupted)
        return callee->unjudged & ~(uint32_t)frame_saves(frame)->registers;
    uint32_t registers = frame->interrupted ? 0 : tracked & image_unpreserved(snapshot->image);
    if (!registers)
        return 0;
    return registers & (snapshot_convention(snapshot, callee->frame)->unpreserved |
                        (callee->unjudged & ~(uint32_t)frame_saves(frame)->registers));
}

uint32_t truth_unjudged(const struct truth *truth, const struct snapshot *snapshot, size_t index)
{
    struct truth_entry *wanted = &truth->frames.items[index];
    struct truth_entry *callee = wanted;
    while (!callee->is_settled)
        callee--;
    for (struct truth_entry *entry = callee + 1; entry <= wanted; callee = entry++) {
        entry->unjudged = unjudged_registers(snapshot->arch, entry->frame, callee) |
                          unpreserved_registers(snapshot, entry->frame, callee);
        entry->is_settled = true;
    }
    return wanted->unjudged;
}

static void set_innermost(struct true_frame *frame, const struct snapshot *snapshot)
{
    const struct register_value *values = snapshot->registers->value;
    const uint32_t *numbers = snapshot->arch->callee_saved;
    frame->pc = snapshot->pc;
    frame->sp = snapshot_sp(snapshot);
    frame->origin = snapshot->origin;
    frame->sp_before_load = snapshot->sp_before_load;
    frame->caller = (struct true_frame *)snapshot->top;
    frame->interrupted = snapshot->registers;
#pragma GCC unroll 4
    for (size_t i = 0, count = snapshot->arch->callee_saved_count; i < count; i++)
        frame->registers[i] = values[numbers[i]].low;
}

/** Takes and returns the count, so that the caller can keep it in a register. */
static size_t add_entry(struct truth *truth, size_t count, const struct true_frame *frame,
                        bool is_settled)
{
    if (count == truth->frames.capacity)
        truth->frames.items = grow(truth->frames.items, &truth->frames.capacity, count + 1,
                                   sizeof *truth->frames.items);
    truth->frames.items[count] = (struct truth_entry){frame, .is_settled = is_settled};
    return count + 1;
}

static inline __attribute__((always_inline)) bool collect(struct truth *truth,
                                                          const struct snapshot *snapshot,
                                                          enum true_chain which,
                                                          bool hides_trampolines)
{
    size_t count = add_entry(truth, 0, &truth->innermost, true);
    bool is_found = which == CHAIN_OF_CALLS;
    for (const struct true_frame *frame = snapshot->top; frame; frame = frame->caller) {
        if (frame->is_void || (hides_trampolines && is_trampoline(frame)))
            continue;
        if (!is_found && which == CHAIN_WITHOUT_DETOUR && frame->was_detour) {
            is_found = true;
        } else if (!is_found && which == CHAIN_REACHED && frame->reached &&
                   frame->reached->since <= snapshot->step) {
            is_found = true;
            frame = &frame->reached->frame;
            count = add_entry(truth, count, frame, true);
        } else {
            count = add_entry(truth, count, frame, false);
        }
    }
    truth->frames.count = count;
    return is_found;
}

bool truth_collect(struct truth *truth, const struct snapshot *snapshot, enum true_chain which)
{
    if (truth->copies.newest)
        arena_deinit(&truth->copies);
    set_innermost(&truth->innermost, snapshot);
    // The usual case is compiled apart, with half the tests for each frame.
    if (which == CHAIN_OF_CALLS && !truth->hides_trampolines)
        return collect(truth, snapshot, CHAIN_OF_CALLS, false);
    return collect(truth, snapshot, which, truth->hides_trampolines);
}

/** True if the callee is at a jump, and has moved its return address to the top of the stack. */
static bool is_about_to_tail_call(const struct snapshot *snapshot, const struct true_frame *callee,
                                  const struct true_frame *caller)
{
    const struct site *site = snapshot->guest && callee->interrupted
                                  ? guest_find_site(snapshot->guest, callee->pc)
                                  : NULL;
    return site &&
           (site->instruction.transfer == TRANSFER_JUMP ||
            site->instruction.transfer == TRANSFER_INDIRECT_JUMP) &&
           memory_word(snapshot->map, snapshot->arch, callee->sp, snapshot->arch->word_size) ==
               caller->pc;
}

bool truth_allows_sp(const struct truth *truth, const struct snapshot *snapshot, size_t index,
                     uint64_t sp)
{
    if (index == 0 || !sp)
        return false;
    const struct true_frame *frame = truth->frames.items[index].frame;
    const struct true_frame *callee = truth->frames.items[index - 1].frame;
    // A runtime's own tables say what each of its methods pops.
    if (frame_source(snapshot, callee).kind != KIND_NATIVE && !callee->origin.source)
        return false;
    return sp == frame->sp_after_return || sp == frame->sp_at_tail_call ||
           (pushed_by_call(snapshot->arch) && sp == callee->sp + pushed_by_call(snapshot->arch) &&
            !frame->interrupted && is_about_to_tail_call(snapshot, callee, frame));
}

uint64_t snapshot_pointer_to(const struct snapshot *snapshot, uint64_t pc)
{
    if (!snapshot->arch->mode_mask)
        return pc;
    const struct site *site = snapshot->guest ? guest_find_site(snapshot->guest, pc) : NULL;
    if (site && site->instruction.size)
        return pc | site->mode;
    if (pc == snapshot->pc)
        return pc | snapshot->mode;
    const struct module *module = memory_module_at(snapshot->map, pc);
    return module ? module_pointer_to(module, pc) : pc;
}

bool truth_allows_pc(const struct snapshot *snapshot, const struct true_frame *frame, uint64_t pc)
{
    const struct generated_code *code = &snapshot->image->generated;
    return frame->redirected_pc &&
           (pc == frame->redirected_pc ||
            (pc == memory_word(snapshot->map, snapshot->arch, frame->sp - sizeof pc, sizeof pc) &&
             generated_code_at(code, pc) == generated_code_at(code, frame->call_pc)));
}

void truth_set_sp(struct truth *truth, size_t index, uint64_t sp)
{
    const struct true_frame *frame = truth->frames.items[index].frame;
    struct {
        struct true_frame frame;
        struct saves saves;
    } *copy = arena_allocate(&truth->copies, 1, sizeof *copy);
    copy->frame = *frame;
    copy->frame.sp = sp;
    copy->frame.saves = &copy->saves;
    copy->saves = *frame_saves(frame);
    copy->saves.owner = &copy->frame;
    truth->frames.items[index].frame = &copy->frame;
}

void truth_deinit(struct truth *truth)
{
    free(truth->frames.items);
    arena_deinit(&truth->copies);
}
