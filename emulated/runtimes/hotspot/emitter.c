#include "emulated/runtimes/hotspot/emitter.h"

#include <string.h>

size_t hotspot_callee(const struct hotspot_emitter *emitter, size_t call)
{
    size_t own = emitter->function->recurse > 0;
    return call < own ? emitter->position
                      : builder_callee(emitter->builder, emitter->position, call - own);
}

uint64_t hotspot_method(const struct runtime_builder *builder, size_t position, size_t scope)
{
    return builder_get(builder, "method %zu %zu", position, scope);
}

uint64_t hotspot_string(struct hotspot_emitter *emitter, const char *text)
{
    struct hotspot_state *state = emitter->state;
    size_t index = 0;
    while (index < state->string_count && strcmp(state->strings[index], text) != 0)
        index++;
    if (index == state->string_count)
        state->strings[state->string_count++] = text;
    return builder_get(emitter->builder, "string %zu", index);
}

bool hotspot_takes_adapter(const struct function *callee)
{
    return callee->managed->kind == KIND_INTERPRETED ||
           hotspot_shape_of(callee) == HOTSPOT_NATIVE_ENTRY ||
           hotspot_shape_of(callee) == HOTSPOT_RICOCHET;
}

static uint64_t compressed(uint64_t reference)
{
    return reference ? (uint32_t)((reference - HOTSPOT_HEAP_BASE) >> HOTSPOT_HEAP_SHIFT) : 0;
}

bool hotspot_is_narrow(const struct function *function, const struct local *local)
{
    uint64_t narrow = compressed(local->value);
    return function->options[HOTSPOT_VALUES] == VALUES_NARROW && local->type == LOCAL_REFERENCE &&
           local->value == (narrow ? HOTSPOT_HEAP_BASE + (narrow << HOTSPOT_HEAP_SHIFT) : 0);
}

uint64_t hotspot_stored_value(const struct function *function, const struct local *local)
{
    return hotspot_is_narrow(function, local) ? compressed(local->value) : local->value;
}

void hotspot_jump_to_method(const struct hotspot_emitter *emitter, size_t callee)
{
    const struct hotspot_port *port = emitter->port;
    struct label target = {callee};
    if (hotspot_takes_adapter(builder_function(emitter->builder, callee))) {
        port->set(emitter->code, port->method_register,
                  hotspot_method(emitter->builder, callee, 0));
        target = emitter->labels.c2i;
    }
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    port->jump(emitter->code, target);
}

static void open_routine(struct hotspot_emitter *emitter, enum hotspot_role role)
{
    struct runtime_builder *builder = emitter->builder;
    emitter->routine = arena_copy(builder->arena, &emitter->blob, sizeof emitter->blob);
    emitter->routine->role = role;
    emitter->routine->function = emitter->function;
    builder->note->details = builder->note->kind == KIND_NATIVE ? NULL : emitter->routine;
    emitter->bci = NO_BCI;
    emitter->stored_depth = 0;
    emitter->slots = NULL;
    emitter->has_unnoted_slots = emitter->knows_only_method = false;
    emitter->lacks_scopes =
        role == ROLE_NMETHOD && emitter->state->options[HOTSPOT_DESCRIBES_ONLY_SAFEPOINTS];
    bool is_pushed = emitter->port->arch->link_register == NO_REGISTER;
    emitter->return_address =
        (struct value_location){.base = is_pushed && builder->note->details ? AT_SP : NOWHERE};
    hotspot_mark(emitter);
}

void hotspot_begin_function(struct hotspot_emitter *emitter, size_t position)
{
    emitter->position = position;
    emitter->function = builder_function(emitter->builder, position);
    builder_begin_function(emitter->builder, position);
    emitter->depth = !(emitter->builder->note->kind & (KIND_STUB | KIND_NATIVE));
    open_routine(emitter, emitter->blob.role);
}

void hotspot_begin_routine(struct hotspot_emitter *emitter, const char *name, enum frame_kind kind,
                           enum hotspot_role role)
{
    builder_begin_routine(emitter->builder, name, kind);
    emitter->depth = 0;
    open_routine(emitter, role);
}

static struct logical_frame *note_frames(const struct hotspot_emitter *emitter)
{
    struct arena *arena = emitter->builder->arena;
    struct logical_frame *frames = scopes_to_frames(emitter->function, emitter->depth, emitter->bci,
                                                    emitter->stored_depth > 0, arena);
    for (size_t scope = 0; scope < emitter->depth; scope++) {
        struct logical_frame *frame = &frames[emitter->depth - 1 - scope];
        frame->method = hotspot_method_name(&emitter->function->scopes[scope], arena);
        if (scope >= emitter->stored_depth)
            frame->local_count = 0;
        for (size_t i = 0; i < frame->local_count; i++) {
            struct noted_local *local = &frame->locals[i];
            if (!hotspot_is_narrow(emitter->function, &emitter->function->scopes[scope].locals[i]))
                local->where = emitter->homes[scope][i];
            // The interpreter's slots have no tags: only the table of variables gives their types.
            local->is_undescribed = emitter->routine->role == ROLE_INTERPRETER && !local->name;
        }
    }
    return frames;
}

void hotspot_mark_transfer(const struct hotspot_emitter *emitter, enum noted_transfer transfer)
{
    size_t count = 0;
    while (emitter->slots && emitter->slots[count].name)
        count++;
    struct noted_slot *slots = arena_allocate(emitter->builder->arena, count + 1, sizeof *slots);
    for (size_t i = 0; i < count; i++)
        slots[i] = emitter->slots[i];
    // Even when it is in no slot: the place where it once was may have another use by now.
    if (emitter->builder->note->kind != KIND_NATIVE)
        slots[count++] = (struct noted_slot){"return_address", emitter->return_address, true};
    builder_mark(
        emitter->builder,
        (struct code_position){
            .frames = emitter->depth ? note_frames(emitter) : NULL,
            .frame_count = emitter->depth,
            .slots = slots,
            .slot_count = count,
            .transfer = transfer,
            .link = emitter->link,
            .resume = emitter->resume,
            .has_anchor = emitter->has_anchor,
            // A compressed reference is not the value that the notes give it.
            .has_unnoted_slots = emitter->has_unnoted_slots || emitter->is_undescribed ||
                                 (emitter->stored_depth &&
                                  emitter->function->options[HOTSPOT_VALUES] == VALUES_NARROW),
            .lacks_scopes = emitter->lacks_scopes,
            .lacks_step = emitter->is_undescribed,
            .knows_only_method = emitter->knows_only_method,
        });
}

void hotspot_mark(const struct hotspot_emitter *emitter)
{
    hotspot_mark_transfer(emitter, NOTED_NOTHING);
}

void hotspot_mark_return_address(struct hotspot_emitter *emitter, uint32_t base, int64_t offset)
{
    emitter->return_address = (struct value_location){
        .base = base == emitter->port->arch->sp_register ? AT_SP : AT_REGISTER,
        .reg = base,
        .offset = offset,
    };
    hotspot_mark(emitter);
}

void hotspot_mark_return_in_register(struct hotspot_emitter *emitter)
{
    emitter->return_address = (struct value_location){.base = NOWHERE};
    hotspot_mark(emitter);
}

void hotspot_frame_is_whole(struct hotspot_emitter *emitter)
{
    emitter->routine->whole_from = code_address(emitter->code);
    if (emitter->routine->role == ROLE_INTERPRETER) {
        emitter->bci = emitter->builder->note->kind == KIND_NATIVE_METHOD ? NO_BCI : 0;
        emitter->stored_depth = 1;
        emitter->slots = emitter->port->interpreter->slots;
    } else if (emitter->routine->role == ROLE_CALL_STUB) {
        emitter->slots = emitter->port->adapters->call_stub_slots;
    }
    hotspot_mark(emitter);
}

void hotspot_frame_is_unmade(struct hotspot_emitter *emitter)
{
    emitter->routine->whole_to = code_address(emitter->code);
    emitter->stored_depth = 0;
    emitter->slots = NULL;
    // Nothing says any longer which method the interpreter is leaving.
    if (emitter->routine->role == ROLE_INTERPRETER)
        emitter->depth = 0;
}
