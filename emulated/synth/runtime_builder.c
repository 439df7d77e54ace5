#include "emulated/synth/runtime_builder.h"

#include "emulated/arch/instruction.h"
#include "emulated/synth/cfi.h"
#include "support/random.h"
#include "support/text.h"

#include <stdlib.h>

enum {
    PASS_LIMIT = 16
};

void builder_begin_routine(struct runtime_builder *builder, const char *name, enum frame_kind kind)
{
    struct code *code = builder->code;
    cfi_startproc(code, kind == KIND_NATIVE ? RULES_IN_PLACE : RULES_DROPPED);
    builder->note = arena_allocate(builder->arena, 1, sizeof *builder->note);
    builder->note->kind = kind;
    builder->positions.count = 0;
    builder->routine = (struct routine){
        .name = name,
        .start = code_address(code),
        .body_start = code_address(code),
        .fde = kind == KIND_NATIVE ? FDE_ORDINARY : FDE_NONE,
        .rules_start = code->rules.count,
        .source = builder->note,
    };
}

void builder_begin_function(struct runtime_builder *builder, size_t position)
{
    const struct frame *frame = &builder->plan->frames[position];
    const struct runtime_shape *shape = frame->function->managed;
    builder_begin_routine(builder, frame->function->name.text, shape->kind);
    code_place(builder->code, (struct label){position});
    builder->routine.frame = frame;
    builder->note->compiler = shape->compiler;
    builder->note->may_be_wrecked = frame->reaches_hand_written_code;
}

void builder_begin_body(struct runtime_builder *builder)
{
    builder->routine.body_start = code_address(builder->code);
}

void builder_end_body(struct runtime_builder *builder)
{
    builder->routine.body_end = code_address(builder->code);
}

void builder_end_routine(struct runtime_builder *builder)
{
    struct routine *routine = &builder->routine;
    size_t count = builder->positions.count;
    routine->end = code_address(builder->code);
    routine->body_end = routine->body_end ? routine->body_end : routine->end;
    routine->rules_end = builder->code->rules.count;
    builder->note->position_count = count;
    if (count)
        builder->note->positions = arena_copy(builder->arena, builder->positions.items,
                                              count * sizeof *builder->positions.items);
    unit_add_routine(builder->unit, *routine);
}

/**
 * An adapter may have moved the return address, so that only a note tells a return for what it is.
 * Nothing says where instructions begin, but a note inside one is never looked up.
 */
static void note_returns(struct runtime_builder *builder, const struct object_section *text)
{
    const struct arch *arch = builder->code->arch;
    struct code_position position = builder->positions.items[builder->positions.count - 1];
    for (size_t offset = 0; text->bytes && offset < text->size;
         offset += arch->frames->code_alignment) {
        struct instruction instruction = {0};
        arch->decoder->decode(text->bytes + offset, text->size - offset, &instruction);
        enum noted_transfer transfer =
            instruction.transfer == TRANSFER_RETURN && !instruction.has_delay_slot ? NOTED_RETURN
                                                                                   : NOTED_NOTHING;
        if (transfer == position.transfer)
            continue;
        position.start = text->address + offset;
        position.transfer = transfer;
        *VECTOR_ADD(&builder->positions) = position;
    }
}

void builder_add_given_code(struct runtime_builder *builder, size_t position)
{
    unit_place(builder->unit, builder->plan->objects[position].text);
    note_returns(builder, builder->plan->objects[position].text);
    code_align(builder->code, builder->code->arch->frames->code_alignment);
}

void builder_mark(struct runtime_builder *builder, struct code_position position)
{
    position.start = code_address(builder->code);
    *VECTOR_ADD(&builder->positions) = position;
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

static void set_value(struct runtime_builder *builder, uint64_t key, uint64_t value)
{
    uint64_t *kept = map_get(&builder->values, key);
    if (!kept) {
        kept = arena_allocate(builder->arena, 1, sizeof *kept);
        map_put(&builder->values, key, kept);
    }
    builder->has_changed |= *kept != value;
    *kept = value;
}

void builder_set(struct runtime_builder *builder, uint64_t value, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_value(builder, key_of(format, arguments), value);
    va_end(arguments);
}

void builder_place(struct runtime_builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_value(builder, key_of(format, arguments), code_address(builder->code));
    va_end(arguments);
}

uint64_t builder_get(const struct runtime_builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const uint64_t *value = map_get(&builder->values, key_of(format, arguments));
    va_end(arguments);
    return value ? *value : 0;
}

uint64_t builder_entry(const struct runtime_builder *builder, size_t position)
{
    return builder_get(builder, "entry of %zu", position);
}

void builder_export(struct runtime_builder *builder, const char *name, uint64_t start)
{
    struct elf_writer *elf = &builder->unit->elf;
    *VECTOR_ADD(&elf->symbols) = (struct elf_symbol){
        .name = name,
        .address = start,
        .size = code_address(builder->code) - start,
        .section = elf_open_section(elf),
        .is_object = true,
    };
    builder_set(builder, start, "%s", name);
    builder_set(builder, true, "exports %s", name);
}

void builder_init(struct runtime_builder *builder, struct plan *plan, struct arena *arena)
{
    const struct runtime *runtime = runtime_of_program(plan->program);
    *builder = (struct runtime_builder){.plan = plan, .arena = arena, .runtime = runtime};
    plan->builder = builder;
    if (runtime) {
        builder->first_module = module_index(plan->program, &runtime->modules->name);
        builder->state = arena_allocate(arena, 1, runtime->state_size);
    }
}

void builder_deinit(struct runtime_builder *builder)
{
    free(builder->positions.items);
    map_deinit(&builder->values);
}

bool builder_add_side_stack(struct runtime_builder *builder, struct image *image,
                            struct error *error)
{
    const struct runtime *runtime = builder->runtime;
    if (runtime && runtime->place_side_stack &&
        !runtime->place_side_stack(builder->plan, image, &builder->side_stack, error))
        return false;
    if (builder->side_stack.name)
        image_add_stack(image, builder->side_stack);
    return true;
}

bool builder_owns(const struct runtime_builder *builder, size_t module)
{
    return builder->runtime && module >= builder->first_module;
}

void builder_fill(struct runtime_builder *builder, struct unit *unit, bool is_data)
{
    if (!builder_owns(builder, unit->index))
        return;
    const struct runtime_port *port = runtime_port_for(builder->runtime, builder->plan->arch);
    uint64_t start = code_address(&unit->code);
    builder->unit = unit;
    builder->code = &unit->code;
    (is_data ? port->emit_data : port->emit_code)(builder,
                                                  (uint32_t)(unit->index - builder->first_module));
    // A segment cannot be empty.
    if (code_address(&unit->code) == start)
        bytes_add_word(&unit->code.text, WORD_SIZE, 0);
}

bool builder_end_pass(struct runtime_builder *builder, const struct unit *units, bool *is_settled,
                      struct error *error)
{
    const struct plan *plan = builder->plan;
    *is_settled = !builder->runtime;
    if (*is_settled)
        return true;
    for (size_t i = 0; i < plan->program->function_count; i++) {
        const struct function *function = builder_function(builder, i);
        uint64_t entry = units[plan->homes[i]].code.labels.items[i];
        if (!entry)
            return FAIL_HARNESS(error, "%s wrote no code for '%s'", builder->runtime->name,
                                function->name.text);
        // A walker would take the function for the runtime's data.
        if (function->managed && builder_get(builder, "exports %s", function->name.text))
            return FAIL_AT(error, function->name.place,
                           "%s has a symbol '%s' of its own; choose another name",
                           builder->runtime->name, function->name.text);
        builder_set(builder, entry, "entry of %zu", i);
    }
    *is_settled = !builder->has_changed;
    builder->has_changed = false;
    if (!*is_settled)
        builder->state = arena_allocate(builder->arena, 1, builder->runtime->state_size);
    return *is_settled || ++builder->passes < PASS_LIMIT ||
           FAIL_HARNESS(error, "the layout of %s does not settle", builder->runtime->name);
}
