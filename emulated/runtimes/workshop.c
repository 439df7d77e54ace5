#include "emulated/runtimes/workshop.h"

#include "emulated/synth/cfi.h"
#include "support/random.h"
#include "support/text.h"

#include <stdlib.h>

enum {
    PASS_LIMIT = 16
};

void workshop_begin_routine(struct workshop *workshop, const char *name, enum frame_kind kind)
{
    struct code *code = workshop->code;
    cfi_startproc(code, kind == KIND_NATIVE ? RULES_IN_PLACE : RULES_DROPPED);
    workshop->note = arena_allocate(workshop->arena, 1, sizeof *workshop->note);
    workshop->note->kind = kind;
    workshop->positions.count = 0;
    workshop->routine = (struct routine){
        .name = name,
        .start = code_address(code),
        .body_start = code_address(code),
        .fde = kind == KIND_NATIVE ? FDE_ORDINARY : FDE_NONE,
        .rules_start = code->rules.size,
        .source = workshop->note,
    };
}

void workshop_begin_function(struct workshop *workshop, size_t position)
{
    const struct frame *frame = &workshop->plan->frames[position];
    const struct runtime_shape *shape = frame->function->managed;
    workshop_begin_routine(workshop, frame->function->name.text, shape->kind);
    code_place(workshop->code, (struct label){position});
    workshop->routine.frame = frame;
    workshop->note->compiler = shape->compiler;
    workshop->note->may_be_wrecked = frame->reaches_hand_written_code;
}

void workshop_begin_body(struct workshop *workshop)
{
    workshop->routine.body_start = code_address(workshop->code);
}

void workshop_end_body(struct workshop *workshop)
{
    workshop->routine.body_end = code_address(workshop->code);
}

void workshop_end_routine(struct workshop *workshop)
{
    struct routine *routine = &workshop->routine;
    size_t count = workshop->positions.count;
    routine->end = code_address(workshop->code);
    routine->body_end = routine->body_end ? routine->body_end : routine->end;
    routine->rules_end = workshop->code->rules.size;
    workshop->note->position_count = count;
    if (count)
        workshop->note->positions = arena_copy(workshop->arena, workshop->positions.items,
                                               count * sizeof *workshop->positions.items);
    unit_add_routine(workshop->unit, *routine);
}

void workshop_mark(struct workshop *workshop, struct code_position position)
{
    position.start = code_address(workshop->code);
    *VECTOR_ADD(&workshop->positions) = position;
}

__attribute__((format(printf, 1, 0))) static uint64_t key_of(const char *format, va_list arguments)
{
    struct text name = {0};
    text_add_list(&name, format, arguments);
    uint64_t key = 0;
    for (size_t i = 0; i < name.length; i++)
        key = mix_bits(key + 1) ^ (uint8_t)name.bytes[i];
    text_deinit(&name);
    return key;
}

static void set_value(struct workshop *workshop, uint64_t key, uint64_t value)
{
    uint64_t *kept = map_get(&workshop->values, key);
    if (!kept) {
        kept = arena_allocate(workshop->arena, 1, sizeof *kept);
        map_put(&workshop->values, key, kept);
    }
    workshop->has_changed |= *kept != value;
    *kept = value;
}

void workshop_set(struct workshop *workshop, uint64_t value, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_value(workshop, key_of(format, arguments), value);
    va_end(arguments);
}

void workshop_place(struct workshop *workshop, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_value(workshop, key_of(format, arguments), code_address(workshop->code));
    va_end(arguments);
}

uint64_t workshop_get(const struct workshop *workshop, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const uint64_t *value = map_get(&workshop->values, key_of(format, arguments));
    va_end(arguments);
    return value ? *value : 0;
}

uint64_t workshop_entry(const struct workshop *workshop, size_t position)
{
    return workshop_get(workshop, "entry of %zu", position);
}

void workshop_export(struct workshop *workshop, const char *name, uint64_t start)
{
    struct elf_writer *elf = &workshop->unit->elf;
    *VECTOR_ADD(&elf->symbols) = (struct elf_symbol){
        .name = name,
        .address = start,
        .size = code_address(workshop->code) - start,
        .section = elf_open_section(elf),
        .is_object = true,
    };
    workshop_set(workshop, start, "%s", name);
    workshop_set(workshop, true, "exports %s", name);
}

void workshop_init(struct workshop *workshop, struct plan *plan, struct arena *arena)
{
    const struct runtime *runtime = runtime_of_program(plan->program);
    *workshop = (struct workshop){.plan = plan, .arena = arena, .runtime = runtime};
    plan->workshop = workshop;
    if (runtime) {
        workshop->first_module = module_index(plan->program, &runtime->modules->name);
        workshop->state = arena_allocate(arena, 1, runtime->state_size);
    }
}

void workshop_deinit(struct workshop *workshop)
{
    free(workshop->positions.items);
    map_deinit(&workshop->values);
}

bool workshop_add_side_stack(struct workshop *workshop, struct image *image, struct error *error)
{
    const struct runtime *runtime = workshop->runtime;
    if (runtime && runtime->place_side_stack &&
        !runtime->place_side_stack(workshop->plan, image, &workshop->side_stack, error))
        return false;
    if (workshop->side_stack.name)
        image_add_stack(image, workshop->side_stack);
    return true;
}

bool workshop_owns(const struct workshop *workshop, size_t module)
{
    return workshop->runtime && module >= workshop->first_module;
}

void workshop_fill(struct workshop *workshop, struct unit *unit, bool is_data)
{
    if (!workshop_owns(workshop, unit->index))
        return;
    const struct runtime_port *port = runtime_port_for(workshop->runtime, workshop->plan->arch);
    uint64_t start = code_address(&unit->code);
    workshop->unit = unit;
    workshop->code = &unit->code;
    (is_data ? port->emit_data : port->emit_code)(workshop,
                                                  (uint32_t)(unit->index - workshop->first_module));
    // A segment cannot be empty.
    if (code_address(&unit->code) == start)
        bytes_add_word(&unit->code.text, WORD_SIZE, 0);
}

bool workshop_end_pass(struct workshop *workshop, const struct unit *units, bool *is_settled,
                       struct error *error)
{
    const struct plan *plan = workshop->plan;
    *is_settled = !workshop->runtime;
    if (*is_settled)
        return true;
    for (size_t i = 0; i < plan->program->function_count; i++) {
        const struct function *function = workshop_function(workshop, i);
        uint64_t entry = units[plan->homes[i]].code.labels.items[i];
        if (!entry)
            return FAIL_HARNESS(error, "%s wrote no code for '%s'", workshop->runtime->name,
                                function->name.text);
        // A walker would take the function for the runtime's data.
        if (function->managed && workshop_get(workshop, "exports %s", function->name.text))
            return FAIL_AT(error, function->name.place,
                           "%s has a symbol '%s' of its own; choose another name",
                           workshop->runtime->name, function->name.text);
        workshop_set(workshop, entry, "entry of %zu", i);
    }
    *is_settled = !workshop->has_changed;
    workshop->has_changed = false;
    if (!*is_settled)
        workshop->state = arena_allocate(workshop->arena, 1, workshop->runtime->state_size);
    return *is_settled || ++workshop->passes < PASS_LIMIT ||
           FAIL_HARNESS(error, "the layout of %s does not settle", workshop->runtime->name);
}
