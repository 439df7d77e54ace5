/* Finds the places that a plan names in the stack of one stop. */
#include "harness/damage/plan.h"

#include "harness/terms/terms.h"

struct edit_applier {
    const struct damage_plan *plan;
    const struct snapshot *snapshot;
    const struct arch *arch;
    /** It has every frame. */
    const struct truth *truth;
    struct truth own_truth;
    struct slot_map slots;
};

/** A value can be in memory, in a register of frame 0 or, in a window, in both. */
struct location {
    struct span memory;
    uint32_t number;
    /** The address of a signal frame's copy of it, or 0. */
    uint64_t copy;
};

static const struct location nowhere = {.number = NO_REGISTER};

static bool is_called(const struct function_id *function, const char *name)
{
    // The name that reports give is slow to make. It has `?` for what cannot be printed.
    if (function->symbol && !strchr(name, '?'))
        return strncmp(function->symbol, name, sizeof(struct name_text) - 1) == 0;
    return (function->symbol || is_unnamed(name)) &&
           strcmp(function_name(function).text, name) == 0;
}

static size_t frame_named(struct edit_applier *applier, const char *name)
{
    const struct true_frame *last = NULL;
    for (size_t i = 0; i < applier->truth->frames.count; i++) {
        const struct true_frame *frame = applier->truth->frames.items[i].frame;
        if (last && frame_code_address(frame) == frame_code_address(last) &&
            memcmp(&frame->origin, &last->origin, sizeof frame->origin) == 0)
            continue;
        last = frame;
        struct function_id function =
            code_index_function_of(applier->plan->code_index, applier->snapshot->map, frame);
        // A cold part has its own symbol, but its function's frame.
        const struct function_note *note =
            image_note_at(applier->snapshot->image, function.module, frame_code_address(frame));
        if (is_called(&function, name) || (note && strcmp(note->name, name) == 0))
            return i;
    }
    return SIZE_MAX;
}

/** The window is the current one, or in a signal frame, if what last ran in it was stopped. */
static struct location locate_in_window(struct edit_applier *applier, struct slot slot)
{
    struct location location = {{slot.address, applier->arch->word_size}, .number = NO_REGISTER};
    size_t user = window_user(applier->truth, slot.frame);
    if (user == 0) {
        location.number = slot.number;
        return location;
    }
    slot_map_fill_frame(&applier->slots, applier->snapshot, applier->truth, user - 1);
    for (size_t i = 0; i < applier->slots.slots.count; i++) {
        const struct slot *other = &applier->slots.slots.items[i];
        if (other->kind == SLOT_SIGNAL_REGISTER && other->number == slot.number)
            location.copy = other->address;
    }
    return location;
}

static bool is_wanted(const struct edit_applier *applier, const struct slot *slot,
                      const struct damage_place *place)
{
    if (place->kind == PLACE_NOTED)
        return slot->name && strcmp(slot->name, place->slot) == 0;
    return place->kind == PLACE_RETURN_ADDRESS ? slot_is_return_address(applier->arch, slot)
                                               : slot->number == place->number;
}

static struct location locate_slot(struct edit_applier *applier, size_t frame,
                                   const struct damage_place *place)
{
    bool wants_return = place->kind == PLACE_RETURN_ADDRESS;
    slot_map_fill_frame(&applier->slots, applier->snapshot, applier->truth, frame);
    const struct slot *highest = NULL;
    for (size_t i = 0; i < applier->slots.slots.count; i++) {
        const struct slot *slot = &applier->slots.slots.items[i];
        if (is_wanted(applier, slot, place) && (!highest || slot->address > highest->address))
            highest = slot;
    }
    if (highest && highest->kind == SLOT_WINDOW && !place->offset)
        return locate_in_window(applier, *highest);
    if (highest)
        return (struct location){{highest->address + place->offset, applier->arch->word_size},
                                 .number = NO_REGISTER};
    if (frame > 0 || place->offset || place->kind == PLACE_NOTED)
        return nowhere;
    return (struct location){.number = wants_return ? applier->arch->link_register : place->number};
}

static uint64_t pointer_of(const struct arch *arch, const struct true_frame *frame, uint32_t number)
{
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        if (arch->callee_saved[i] == number)
            return frame->registers[i];
    return frame->sp;
}

static struct location locate_frame(const struct edit_applier *applier,
                                    const struct true_frame *frame)
{
    uint64_t low = frame->sp + applier->arch->stack_bias;
    const struct mapping *stack = memory_find(applier->snapshot->map, low);
    uint64_t high = frame->caller ? frame->caller->sp + applier->arch->stack_bias : 0;
    if (stack && (high < low || high > stack->end))
        high = stack->end;
    return (struct location){{low, stack ? high - low : 0}, .number = NO_REGISTER};
}

static struct location locate(struct edit_applier *applier, const struct damage_place *place)
{
    if (place->kind == PLACE_FIXED)
        return (struct location){
            {place->offset, place->size ? place->size : applier->arch->word_size},
            .number = NO_REGISTER};
    if (place->kind == PLACE_REGISTER)
        return (struct location){.number = place->number};
    size_t index = place->kind < PLACE_FRAME ? SIZE_MAX : frame_named(applier, place->function);
    if (index == SIZE_MAX)
        return nowhere;
    const struct true_frame *frame = applier->truth->frames.items[index].frame;
    if (place->kind == PLACE_FRAME)
        return locate_frame(applier, frame);
    if (place->kind != PLACE_POINTER)
        return locate_slot(applier, index, place);
    uint64_t address = pointer_of(applier->arch, frame, place->number) + applier->arch->stack_bias;
    return (struct location){{address + place->offset, applier->arch->word_size},
                             .number = NO_REGISTER};
}

/** An address that is written out may be of no memory, where an edit would do nothing. */
static struct location locate_target(struct edit_applier *applier, const struct damage_place *place)
{
    struct location location = locate(applier, place);
    bool is_computed = place->kind == PLACE_FIXED || place->kind == PLACE_POINTER;
    return is_computed && !memory_find(applier->snapshot->map, location.memory.start) ? nowhere
                                                                                      : location;
}

static bool evaluate(struct edit_applier *applier, const struct damage_place *place,
                     uint64_t *value)
{
    if (place->kind == PLACE_PC || place->kind == PLACE_REGISTER) {
        *value = place->offset + (place->kind == PLACE_PC
                                      ? applier->snapshot->pc
                                      : applier->snapshot->registers->value[place->number].low);
        return true;
    }
    struct location location = locate(applier, place);
    *value = location.memory.start - (place->kind == PLACE_POINTER ? applier->arch->stack_bias : 0);
    return location.memory.size > 0;
}

static bool apply_set(struct edit_applier *applier, size_t index, struct damage *damage)
{
    const struct damage_place *target = &applier->plan->targets[index];
    struct location location = locate_target(applier, target);
    uint64_t value = 0;
    if (!evaluate(applier, &applier->plan->values[index], &value))
        return false;
    value &= arch_word_mask(applier->arch);
    if (target->kind == PLACE_PC) {
        damage->alters_pc = true;
        damage->pc = value;
        return true;
    }
    if (location.memory.size)
        damage->words[damage->word_count++] = (struct patch){location.memory.start, value};
    if (location.copy)
        damage->words[damage->word_count++] = (struct patch){location.copy, value};
    if (location.number != NO_REGISTER)
        damage->registers[damage->register_count++] = (struct patch){location.number, value};
    return location.memory.size || location.number != NO_REGISTER;
}

static bool apply_edit(struct edit_applier *applier, size_t index, struct damage *damage)
{
    const struct edit *edit = &applier->plan->edits[index];
    if (edit->kind == EDIT_SET)
        return apply_set(applier, index, damage);
    if (edit->kind == EDIT_UNREADABLE) {
        struct span span = locate_target(applier, &applier->plan->targets[index]).memory;
        damage->unreadable[damage->unreadable_count++] =
            (struct span){span.start, span.size && edit->size ? edit->size : span.size};
        return span.size > 0;
    }
    if (edit->kind == EDIT_CUT || edit->kind == EDIT_CUT_EVERYWHERE) {
        damage->is_cut = true;
        damage->copy =
            (struct span){snapshot_sp(applier->snapshot) + applier->arch->stack_bias, edit->size};
    }
    if (edit->kind == EDIT_FAIL_EACH_READ || edit->kind == EDIT_CUT_EVERYWHERE)
        damage->exhaustive = edit->kind;
    return true;
}

void damage_plan_apply(const struct damage_plan *plan, const struct snapshot *snapshot,
                       const struct truth *truth, struct damage *damage)
{
    struct edit_applier applier = {.plan = plan, .snapshot = snapshot, .arch = snapshot->arch};
    if (truth->hides_trampolines)
        truth_collect(&applier.own_truth, snapshot, CHAIN_OF_CALLS);
    applier.truth = truth->hides_trampolines ? &applier.own_truth : truth;
    *damage = (struct damage){.word_size = snapshot->arch->word_size, .withheld = plan->withheld};
    for (size_t i = 0; i < plan->count; i++)
        damage->applied |= (uint32_t)apply_edit(&applier, i, damage) << i;
    slot_map_deinit(&applier.slots);
    truth_deinit(&applier.own_truth);
}
