#include "emulated/truth/slots.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/truth/logical.h"

#include <stdlib.h>

struct slot_owner {
    struct slot_map *map;
    const struct snapshot *snapshot;
    const struct truth *truth;
    size_t index;
    const struct true_frame *frame;
    /** Its true sp. */
    uint64_t low;
};

/** An sp above the caller's is on another stack, unless the frame has just popped its arguments. */
static bool is_on_callers_stack(const struct slot_owner *owner)
{
    const struct true_frame *frame = owner->frame;
    return !frame->caller || frame->sp <= frame->caller->sp ||
           frame_source(owner->snapshot, frame).position->transfer == NOTED_RETURN;
}

/** Whether a slot is wanted that begins among these bytes. */
static bool is_wanted(const struct slot_map *map, uint64_t address, uint64_t size)
{
    return !map->wanted_end || (address < map->wanted_end && address + size > map->wanted_start);
}

static void claim(const struct slot_owner *owner, uint64_t address, enum slot_kind kind,
                  uint32_t number)
{
    if (!is_wanted(owner->map, address, 1))
        return;
    // What a function has popped is no longer its own.
    const struct snapshot *snapshot = owner->snapshot;
    uint64_t red_zone = owner->frame->interrupted ? snapshot->arch->red_zone : 0;
    bool is_popped = address + red_zone < owner->low && is_on_callers_stack(owner) &&
                     memory_find(snapshot->map, address) == memory_find(snapshot->map, owner->low);
    if (address && !is_popped)
        *VECTOR_ADD(&owner->map->slots) =
            (struct slot){address, owner->index, kind, .number = number};
}

static uint64_t address_in(const struct mapping *mapping, const void *word)
{
    uint64_t offset = (uintptr_t)word - (uintptr_t)mapping->bytes;
    return mapping->bytes && offset < mapping->end - mapping->start ? mapping->start + offset : 0;
}

/** 0 if the word is a register. */
static uint64_t guest_address(const struct slot_owner *owner, const void *word)
{
    const struct memory_map *map = owner->snapshot->map;
    const struct mapping *stack = memory_find_near(map, owner->low, &owner->map->last_stack);
    uint64_t address = stack ? address_in(stack, word) : 0;
    for (size_t i = 0; word && !address && i < map->count; i++)
        address = address_in(&map->mappings[i], word);
    return address;
}

static void claim_signal_frame(const struct slot_owner *owner, uint64_t base)
{
    const struct arch *arch = owner->snapshot->arch;
    const struct arch_signals *layout = arch->signals;
    claim(owner, base + layout->pc_offset, SLOT_SIGNAL_PC, NO_REGISTER);
    for (const struct saved_run *run = layout->saved; run->count; run++)
        for (uint32_t i = 0; i < run->count; i++)
            claim(owner, base + run->offset + arch_register_size(arch, run->first) * i,
                  SLOT_SIGNAL_REGISTER, run->first + i);
    for (const struct saved_run *run = layout->vector_runs; run && run->count; run++)
        for (uint32_t i = 0; i < run->count; i++)
            claim(owner, base + run->offset + (uint64_t)VECTOR_SIZE * i, SLOT_SIGNAL_REGISTER,
                  run->first + i);
}

static void claim_noted_word(const struct slot_owner *owner, const struct value_location *where,
                             struct slot slot)
{
    slot.address = frame_word_address(owner->snapshot, owner->frame, where);
    slot.frame = owner->index;
    slot.number = NO_REGISTER;
    if (slot.address)
        *VECTOR_ADD(&owner->map->slots) = slot;
}

/** Returns true if the notes say where the return address is. */
static bool claim_noted(const struct slot_owner *owner)
{
    const struct code_position *position = frame_source(owner->snapshot, owner->frame).position;
    bool has_return_address = false;
    for (size_t i = 0; i < position->slot_count; i++) {
        const struct noted_slot *slot = &position->slots[i];
        claim_noted_word(
            owner, &slot->where,
            (struct slot){.kind = slot->is_return_address ? SLOT_RETURN_ADDRESS : SLOT_NOTED,
                          .name = slot->name});
        has_return_address |= slot->is_return_address;
    }
    for (size_t i = 0; i < position->frame_count; i++) {
        for (size_t j = 0; j < position->frames[i].local_count; j++) {
            const struct noted_local *local = &position->frames[i].locals[j];
            claim_noted_word(
                owner, &local->where,
                (struct slot){.kind = SLOT_LOCAL, .local = local->slot, .name = local->name});
        }
    }
    return has_return_address;
}

static void claim_return_address(const struct slot_owner *owner, const struct true_frame *caller)
{
    const struct arch *arch = owner->snapshot->arch;
    if (arch->link_register != NO_REGISTER)
        claim(owner, guest_address(owner, frame_saves(caller)->return_slot), SLOT_RETURN_ADDRESS,
              NO_REGISTER);
    else if (owner->frame->sp != caller->sp)
        claim(owner, caller->sp - pushed_by_call(arch), SLOT_RETURN_ADDRESS, NO_REGISTER);
}

static void claim_saves(const struct slot_owner *owner, const struct true_frame *caller)
{
    const struct arch *arch = owner->snapshot->arch;
    if (!snapshot_may_have_sources(owner->snapshot) || !claim_noted(owner))
        claim_return_address(owner, caller);
    for (uint64_t rest = frame_saves(caller)->registers; rest; rest &= rest - 1) {
        int i = __builtin_ctzl(rest);
        // A word that is back in its register is gone if it is in the red zone, or overwritten.
        uint64_t address = guest_address(owner, frame_saves(caller)->slots[i]);
        if (!is_wanted(owner->map, address, 1))
            continue;
        bool is_kept = address && address >= owner->low &&
                       slot_holds(arch, frame_saves(caller)->slots[i], arch->callee_saved[i],
                                  caller->registers[i]);
        if (is_kept || owner->frame->registers[i] != caller->registers[i] ||
            !owner->frame->interrupted)
            claim(owner, address, SLOT_SAVED_REGISTER, arch->callee_saved[i]);
    }
}

size_t window_user(const struct truth *truth, size_t frame)
{
    const struct truth_entry *frames = truth->frames.items;
    while (!frames[frame].frame->interrupted && !frame_saves(frames[frame].frame)->has_window)
        frame--;
    return frame;
}

/** A waiting frame's window goes to its callee's fp, and the callee may have moved that. */
static uint64_t window_address(const struct slot_owner *owner)
{
    const struct arch *arch = owner->snapshot->arch;
    const struct truth_entry *user =
        &owner->truth->frames.items[window_user(owner->truth, owner->index)];
    if (user->frame->interrupted)
        return user->frame->sp + arch->stack_bias;
    const struct value_location fp = {
        .base = AT_REGISTER, .reg = arch->fp_register, .offset = (int64_t)arch->stack_bias};
    return frame_word_address(owner->snapshot, user[-1].frame, &fp);
}

static void claim_window(const struct slot_owner *owner)
{
    const struct arch *arch = owner->snapshot->arch;
    uint64_t address = window_address(owner);
    for (uint32_t i = 0; i < WINDOW_SIZE && is_wanted(owner->map, address, 8UL * WINDOW_SIZE); i++)
        *VECTOR_ADD(&owner->map->slots) = (struct slot){
            address + 8UL * i, owner->index, SLOT_WINDOW, .number = arch->callee_saved[i]};
}

static void claim_all(const struct slot_owner *owner)
{
    const struct true_frame *caller = owner->frame->caller;
    if (caller && caller->interrupted) {
        claim_signal_frame(owner, caller->signal_base);
        return;
    }
    if (caller)
        claim_saves(owner, caller);
    if (caller && is_trampoline(caller) && owner->truth->hides_trampolines)
        claim_signal_frame(owner, caller->caller->signal_base);
    if (owner->snapshot->arch->register_windows && (!caller || frame_saves(caller)->has_window))
        claim_window(owner);
}

static int highest_first(const void *left, const void *right)
{
    const struct slot *a = left;
    const struct slot *b = right;
    if (a->address != b->address)
        return a->address > b->address ? -1 : 1;
    if (a->frame != b->frame)
        return a->frame > b->frame ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void add_start(struct slot_map *map, size_t frame, uint64_t address)
{
    *VECTOR_ADD(&map->starts) = (struct slot){.address = address, .frame = frame};
}

void slot_map_fill(struct slot_map *map, const struct snapshot *snapshot, const struct truth *truth)
{
    const struct arch *arch = snapshot->arch;
    map->arch = arch;
    map->slots.count = map->starts.count = 0;
    for (size_t i = 0; i < truth->frames.count; i++) {
        const struct true_frame *frame = truth->frames.items[i].frame;
        struct slot_owner owner = {map, snapshot, truth, i, frame, frame->sp + arch->stack_bias};
        claim_all(&owner);
        add_start(map, i, owner.low);
        uint64_t before = frame->sp_before_load + arch->stack_bias;
        if (frame->sp_before_load &&
            memory_find(snapshot->map, before) != memory_find(snapshot->map, owner.low))
            add_start(map, i, before);
        if (frame->signal_base && arch->red_zone)
            add_start(map, i, owner.low - arch->red_zone);
    }
    if (map->slots.count)
        qsort(map->slots.items, map->slots.count, sizeof *map->slots.items, highest_first);
    if (map->starts.count)
        qsort(map->starts.items, map->starts.count, sizeof *map->starts.items, highest_first);
}

void slot_map_fill_frame(struct slot_map *map, const struct snapshot *snapshot,
                         const struct truth *truth, size_t index)
{
    const struct true_frame *frame = truth->frames.items[index].frame;
    map->arch = snapshot->arch;
    map->slots.count = map->starts.count = 0;
    claim_all(&(struct slot_owner){map, snapshot, truth, index, frame,
                                   frame->sp + snapshot->arch->stack_bias});
}

void slot_map_deinit(struct slot_map *map)
{
    free(map->slots.items);
    free(map->starts.items);
}

/** The first of `slots` that is at or below `address`, or NULL. */
static const struct slot *first_not_above(const struct slot *slots, size_t count, uint64_t address)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (slots[middle].address > address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count ? &slots[low] : NULL;
}

size_t slot_size(const struct arch *arch, const struct slot *slot)
{
    return slot->number == NO_REGISTER ? arch->word_size : arch_register_size(arch, slot->number);
}

const struct slot *slot_map_at(const struct slot_map *map, uint64_t address)
{
    const struct slot *slot = first_not_above(map->slots.items, map->slots.count, address);
    return slot && address - slot->address < slot_size(map->arch, slot) ? slot : NULL;
}

size_t slot_map_owner(const struct slot_map *map, const struct snapshot *snapshot, uint64_t address)
{
    const struct slot *start = first_not_above(map->starts.items, map->starts.count, address);
    const struct mapping *mapping = memory_find(snapshot->map, address);
    // After an overflow, the innermost frames begin below the stack.
    bool is_same_stack =
        start && mapping &&
        (start->address >= mapping->start || !memory_find(snapshot->map, start->address) ||
         !memory_find(snapshot->map, start->address)->access);
    return is_same_stack && mapping->access ? start->frame : SIZE_MAX;
}

const struct slot *slot_map_overlap(const struct slot_map *map)
{
    for (size_t i = 0; i + 1 < map->slots.count; i++) {
        const struct slot *slot = &map->slots.items[i];
        if (slot[0].address - slot[1].address < slot_size(map->arch, &slot[1]) &&
            slot[0].frame != slot[1].frame)
            return slot;
    }
    return NULL;
}

bool slot_is_return_address(const struct arch *arch, const struct slot *slot)
{
    return slot->kind == SLOT_RETURN_ADDRESS || slot->kind == SLOT_SIGNAL_PC ||
           (slot->kind == SLOT_WINDOW && slot->number == arch->callee_saved[WINDOW_SIZE - 1]);
}

bool slot_is_stale(const struct snapshot *snapshot, const struct slot *slot)
{
    const struct arch *arch = snapshot->arch;
    if (slot->kind != SLOT_WINDOW)
        return false;
    uint64_t sp = slot->address - 8UL * (slot->number - arch->callee_saved[0]) - arch->stack_bias;
    uint64_t window[WINDOW_SIZE];
    bool is_stale = snapshot_window(snapshot, sp, window);
    // A live window that a signal interrupted is only in the signal frame.
    bool are_live = snapshot->guest && snapshot->guest->view.windows_are_live;
    for (const struct true_frame *frame = are_live ? snapshot->top : NULL; frame;
         frame = frame->caller)
        is_stale |= frame->signal_base && frame->sp == sp;
    return is_stale;
}
