/* Gives each name in an edit its meaning on one architecture. */
#include "harness/damage/plan.h"

#include "emulated/image/module_code.h"
#include "harness/scenario/word.h"
#include "harness/terms/terms.h"
#include "support/suggest.h"

#include <stdio.h>

static uint32_t register_named(const struct arch *arch, const char *name)
{
    if (keyword_equal(name, "sp"))
        return arch->sp_register;
    if (keyword_equal(name, "fp"))
        return arch->fp_register;
    return keyword_equal(name, "lr") ? arch->link_register : arch_register_by_name(arch, name);
}

static bool is_foreign_register(const char *name)
{
    for (const struct arch *const *arch = arches; *arch; arch++)
        if (register_named(*arch, name) != NO_REGISTER)
            return true;
    return false;
}

static bool refuse(const struct image *image, const char *name, struct place place,
                   const char *what, struct error *error)
{
    if (is_foreign_register(name))
        return FAIL_UNSUPPORTED(error, place, "%s has no register %s", image->arch->name, name);
    struct suggestion suggestion = {.typed = name};
    suggestion_offer_all(&suggestion,
                         (const char *const[]){"return_address", "frame_pointer", "every", NULL});
    image_suggest_symbol(image, &suggestion);
    return FAIL_AT(error, place, "there is no %s '%.80s'%s", what, name,
                   suggestion_text(&suggestion));
}

/** True if a module that is yet to be loaded may have that name. */
static bool put_off(const struct damage_plan *plan, const char *name, struct damage_place *place)
{
    place->kind = PLACE_UNKNOWN;
    return plan->awaits_modules && !is_foreign_register(name);
}

static bool find_stack(const struct image *image, const char *name, struct damage_place *place)
{
    for (size_t i = 0; i < image->stack_count; i++) {
        if (strcmp(image->stacks[i].name, name) == 0) {
            place->offset += image->stacks[i].start;
            place->size = image->stacks[i].end - image->stacks[i].start;
            return true;
        }
    }
    return false;
}

static bool position_has_slot(const struct code_position *position, const char *name)
{
    bool has = false;
    for (size_t i = 0; i < position->slot_count; i++)
        has |= strcmp(position->slots[i].name, name) == 0;
    for (size_t i = 0; i < position->frame_count; i++) {
        for (size_t j = 0; j < position->frames[i].local_count; j++) {
            const char *own = position->frames[i].locals[j].name;
            has |= own && strcmp(own, name) == 0;
        }
    }
    return has;
}

/** Whether the notes give a function a slot or a local of that name. */
static bool is_noted(const struct image *image, const char *function, const char *name)
{
    for (size_t i = 0; i < image->note_count; i++) {
        const struct source_note *source = image->notes[i].source;
        if (!source || strcmp(image->notes[i].name, function) != 0)
            continue;
        for (size_t j = 0; j < source->position_count; j++)
            if (position_has_slot(&source->positions[j], name))
                return true;
    }
    return false;
}

/** "f.PART". */
static bool resolve_part(struct damage_plan *plan, const struct term *term, const char *dot,
                         struct damage_place *place, struct error *error)
{
    const struct image *image = plan->code_index->image;
    const struct arch *arch = image->arch;
    const char *part = dot + 1;
    snprintf(place->function, sizeof place->function, "%.*s", (int)(dot - term->name), term->name);
    if (!image_symbol(image, place->function) && !is_unnamed(place->function))
        return put_off(plan, place->function, place) ||
               refuse(image, place->function, term->place, "function", error);
    place->kind = keyword_equal(part, "return_address")                    ? PLACE_RETURN_ADDRESS
                  : keyword_equal(part, "sp") || keyword_equal(part, "fp") ? PLACE_POINTER
                                                                           : PLACE_SAVED;
    place->number = keyword_equal(part, "frame_pointer") || keyword_equal(part, "fp")
                        ? frame_pointer_of(arch, image_mode_of(image, place->function))
                        : register_named(arch, part);
    if (place->kind == PLACE_SAVED && place->number == arch->link_register &&
        place->number != NO_REGISTER)
        place->kind = PLACE_RETURN_ADDRESS;
    if (place->kind == PLACE_SAVED && is_noted(image, place->function, part)) {
        place->kind = PLACE_NOTED;
        place->slot = part;
    }
    return place->kind != PLACE_SAVED || place->number != NO_REGISTER ||
           refuse(image, part, term->place, "slot or label", error);
}

/** A function's name stands for its frame where `wants_memory`, and else for its address. */
static bool resolve(struct damage_plan *plan, const struct term *term, bool wants_memory,
                    struct damage_place *place, struct error *error)
{
    *place = (struct damage_place){.kind = PLACE_FIXED, .offset = term->offset};
    if (!term->name)
        return true;
    const struct image *image = plan->code_index->image;
    const struct symbol *symbol = image_symbol(image, term->name);
    const char *dot = strrchr(term->name, '.');
    if (symbol && symbol->is_function && wants_memory) {
        place->kind = PLACE_FRAME;
        snprintf(place->function, sizeof place->function, "%s", term->name);
    } else if (symbol) {
        place->offset += symbol->address;
        place->size = symbol->size;
    } else if (dot) {
        return resolve_part(plan, term, dot, place, error);
    } else if (!find_stack(image, term->name, place)) {
        place->number = register_named(image->arch, term->name);
        place->kind = keyword_equal(term->name, "pc") || keyword_equal(term->name, "rip")
                          ? PLACE_PC
                          : PLACE_REGISTER;
        if (place->kind == PLACE_REGISTER && place->number == NO_REGISTER)
            return put_off(plan, term->name, place) ||
                   refuse(image, term->name, term->place, "function, stack or register", error);
    }
    return true;
}

static bool plan_withholding(struct damage_plan *plan, const struct edit *edit, struct error *error)
{
    const struct image *image = plan->code_index->image;
    for (const struct name *name = edit->registers; name < edit->registers + edit->register_count;
         name++) {
        uint32_t number = register_named(image->arch, name->text);
        if (number == image->arch->sp_register || keyword_equal(name->text, "pc"))
            return FAIL_AT(error, name->place,
                           "every walk is given its pc and sp; use 'set' on them");
        if (number == NO_REGISTER)
            return refuse(image, name->text, name->place, "register", error);
        unwind_set_add(&plan->withheld, number);
    }
    return true;
}

static bool plan_edit(struct damage_plan *plan, size_t index, struct error *error)
{
    const struct edit *edit = &plan->edits[index];
    struct damage_place *target = &plan->targets[index];
    if (edit->kind == EDIT_WITHHOLD)
        return plan_withholding(plan, edit, error);
    if (!resolve(plan, &edit->target, true, target, error) ||
        !resolve(plan, &edit->value, false, &plan->values[index], error))
        return false;
    bool is_register = target->kind == PLACE_REGISTER || target->kind == PLACE_PC;
    if (is_register && (edit->kind == EDIT_UNREADABLE || target->offset))
        return FAIL_AT(error, edit->target.place,
                       "'%s' is a register; for memory write the like of f.sp+8, and to hide a "
                       "register use 'withhold'",
                       edit->target.name);
    if (target->kind == PLACE_FRAME && edit->kind == EDIT_SET)
        return FAIL_AT(error, edit->target.place,
                       "say which word of the frame, such as %s.return_address", edit->target.name);
    return true;
}

static bool plan_edits(struct damage_plan *plan, struct error *error)
{
    for (size_t i = 0; i < plan->count; i++)
        if (!plan_edit(plan, i, error))
            return false;
    return true;
}

bool damage_plan_init(struct damage_plan *plan, struct code_index *code_index,
                      const struct edit *edits, size_t count, struct error *error)
{
    *plan = (struct damage_plan){.code_index = code_index,
                                 .edits = edits,
                                 .count = count,
                                 .awaits_modules = image_may_grow(code_index->image)};
    return plan_edits(plan, error);
}

void damage_plan_update(struct damage_plan *plan)
{
    struct error reported_at_the_end;
    if (plan->awaits_modules)
        plan_edits(plan, &reported_at_the_end);
}

bool damage_plan_finish(struct damage_plan *plan, struct error *error)
{
    plan->awaits_modules = false;
    return plan_edits(plan, error);
}
