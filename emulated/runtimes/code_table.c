#include "emulated/runtimes/code_table.h"

#include <stdlib.h>
#include <string.h>

enum {
    INT_SIZE = 4,
    SLOT_COUNT_LIMIT = 2 * LOCAL_LIMIT,
    CODE_LENGTH_LIMIT = 65535,
    NO_TYPE = '-',
};

static const char name_separator[] = ", ";

static struct code_record *add_record(struct runtime_builder *builder, uint32_t kind)
{
    struct code_table *table = builder->state;
    if (!table->records)
        table->records = arena_allocate(
            builder->arena, 2 * builder->plan->program->function_count + 1, sizeof *table->records);
    struct code_record *record = &table->records[table->count++];
    *record = (struct code_record){.start = code_address(builder->code), .kind = kind};
    builder->note->details = record;
    return record;
}

struct code_record *code_table_begin_function(struct runtime_builder *builder, size_t position,
                                              uint32_t kind)
{
    struct code_table *table = builder->state;
    struct arena *arena = builder->arena;
    const struct function *function = builder_function(builder, position);
    builder_begin_function(builder, position);
    struct code_record *record = add_record(builder, kind);
    record->function = function;
    record->position = position;
    record->frames = scopes_to_frames(function, function->scope_count, NO_BCI, true, arena);
    record->points = arena_allocate(arena, function->call_count + 1, sizeof *record->points);
    record->first_method = table->method_count;
    table->method_count += function->scope_count;
    for (size_t i = 0; i < function->scope_count; i++) {
        size_t count = record->frames[i].local_count;
        record->locations[i] = arena_allocate(arena, count, sizeof(int32_t));
        for (size_t j = 0; j < count; j++)
            record->locations[i][j] = NO_LOCATION;
    }
    return record;
}

struct code_record *code_table_begin_glue(struct runtime_builder *builder, const char *name,
                                          uint32_t kind)
{
    builder_begin_routine(builder, name, KIND_STUB);
    return add_record(builder, kind);
}

void code_table_end(struct runtime_builder *builder, struct code_record *record)
{
    record->end = code_address(builder->code);
    builder_end_routine(builder);
}

void code_table_add_point(const struct runtime_builder *builder, struct code_record *record,
                          uint32_t start, int32_t bci)
{
    record->points[record->point_count++] =
        (struct code_point){start, code_table_offset(builder, record), bci};
}

void code_table_mark(struct runtime_builder *builder, const struct code_record *record, int32_t bci,
                     struct code_position position)
{
    if (record->function && bci == NO_BCI) {
        position.frame_count = 1;
        position.frames = scopes_to_frames(record->function, 1, NO_BCI, false, builder->arena);
    } else if (record->function) {
        position.frame_count = record->function->scope_count;
        struct logical_frame *frames =
            arena_copy(builder->arena, record->frames, position.frame_count * sizeof *frames);
        frames->bci = bci;
        position.frames = frames;
    }
    builder_mark(builder, position);
}

uint64_t code_table_method(const struct runtime_builder *builder, size_t position)
{
    return builder_get(builder, "method of %zu", position);
}

struct array {
    uint64_t address;
    uint64_t count;
};

static uint64_t aligned_here(struct code *data)
{
    code_align(data, WORD_SIZE);
    return code_address(data);
}

static void put_word(struct code *data, uint64_t word)
{
    bytes_add_word(&data->text, WORD_SIZE, word);
}

static void put_array(struct code *data, struct array array)
{
    put_word(data, array.address);
    put_word(data, array.count);
}

static struct array put_bytes(struct code *data, const void *bytes, size_t size)
{
    struct array array = {code_address(data), size};
    if (size)
        bytes_add(&data->text, bytes, size);
    return array;
}

/** A range begins or ends at the first bytecode that runs, so that a careless bound shows. */
static void put_variable(struct code *data, const struct scope *scope, const struct local *local,
                         struct array name)
{
    put_word(data, local->slot);
    put_word(data, local->is_out_of_scope ? 0 : scope->bci);
    put_word(data, local->is_out_of_scope ? scope->bci : CODE_LENGTH_LIMIT - scope->bci);
    put_array(data, name);
}

/** A local that is out of scope may name several variables that have had its slot. */
static struct array put_variables(struct code *data, const struct scope *scope)
{
    uint64_t names[LOCAL_LIMIT] = {0};
    for (size_t i = 0; i < scope->local_count; i++)
        if (scope->locals[i].name)
            names[i] =
                put_bytes(data, scope->locals[i].name, strlen(scope->locals[i].name)).address;
    struct array variables = {aligned_here(data), 0};
    for (size_t i = 0; i < scope->local_count; i++) {
        const struct local *local = &scope->locals[i];
        for (const char *name = local->name; name; variables.count++) {
            const char *end = local->is_out_of_scope ? strstr(name, name_separator) : NULL;
            put_variable(data, scope, local,
                         (struct array){names[i] + (uint64_t)(name - local->name),
                                        end ? (size_t)(end - name) : strlen(name)});
            name = end ? end + strlen(name_separator) : NULL;
        }
    }
    return variables;
}

static uint64_t put_method(struct code *data, const struct scope *scope)
{
    char letters[SLOT_COUNT_LIMIT];
    memset(letters, NO_TYPE, sizeof letters);
    for (const struct local *local = scope->locals; local < scope->locals + scope->local_count;
         local++)
        if (!local->is_dead)
            letters[local->slot] = local_type_letter(local->type);
    struct array name = put_bytes(data, scope->method, strlen(scope->method));
    struct array types = put_bytes(data, letters, scope->slot_count);
    struct array variables = put_variables(data, scope);
    uint64_t address = code_address(data);
    put_array(data, name);
    put_array(data, types);
    put_array(data, variables);
    return address;
}

static struct array put_locations(struct code *data, const struct scope *scope,
                                  const int32_t *locations)
{
    struct array array = {code_address(data), scope->slot_count};
    size_t next = 0;
    for (uint32_t slot = 0; slot < scope->slot_count; slot++) {
        bool begins_local = next < scope->local_count && scope->locals[next].slot == slot;
        bytes_add_word(&data->text, INT_SIZE,
                       (uint64_t)(begins_local ? locations[next++] : NO_LOCATION));
    }
    return array;
}

static struct array put_reference_map(struct code *data, const struct code_record *record)
{
    struct bytes map = {0};
    for (size_t i = 0; i < record->function->scope_count; i++) {
        for (size_t j = 0; j < record->frames[i].local_count; j++) {
            int32_t bit = record->locations[i][j];
            if (bit == NO_LOCATION || record->frames[i].locals[j].type != LOCAL_REFERENCE)
                continue;
            while (map.size <= (size_t)bit / 8)
                bytes_add_word(&map, 1, 0);
            map.data[bit / 8] |= (uint8_t)(1U << bit % 8);
        }
    }
    struct array array = put_bytes(data, map.data, map.size);
    bytes_deinit(&map);
    return array;
}

/** Writes all that a function's record leads to, and returns its points. */
static struct array put_function(struct runtime_builder *builder, const struct code_record *record)
{
    struct code *data = builder->code;
    size_t count = record->function->scope_count;
    uint64_t methods[INLINED_LIMIT + 1] = {0};
    struct array locations[INLINED_LIMIT + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct scope *scope = &record->function->scopes[count - 1 - i];
        methods[i] = put_method(data, scope);
        locations[i] = put_locations(data, scope, record->locations[i]);
    }
    builder_set(builder, methods[count - 1], "method of %zu", record->position);
    struct array map = put_reference_map(data, record);

    struct array scopes = {aligned_here(data), count};
    for (size_t i = 0; i < count; i++) {
        put_word(data, methods[i]);
        put_word(data, (uint64_t)record->frames[i].bci);
        put_array(data, locations[i]);
    }
    struct array points = {code_address(data), record->point_count};
    for (size_t i = 0; i < record->point_count; i++) {
        put_word(data, record->points[i].start);
        put_word(data, record->points[i].end);
        put_word(data, (uint64_t)record->points[i].bci);
        put_array(data, scopes);
        put_array(data, map);
    }
    return points;
}

static void put_record(const struct runtime_builder *builder, const struct code_record *record,
                       struct array points)
{
    struct code *data = builder->code;
    put_array(data, (struct array){record->start, record->end - record->start});
    put_word(data, record->kind);
    put_word(data, record->function ? code_table_method(builder, record->position) : 0);
    put_word(data, record->frame_size);
    put_word(data, record->arguments_size);
    put_word(data, record->locals_size);
    put_word(data, record->prologue_offset);
    put_word(data, record->built_offset);
    put_word(data, record->filled_offset);
    put_array(data, points);
}

void code_table_write(struct runtime_builder *builder)
{
    const struct code_table *table = builder->state;
    struct array *points = allocate(table->count, sizeof *points);
    uint64_t start = aligned_here(builder->code);
    for (size_t i = 0; i < table->count; i++)
        if (table->records[i].function)
            points[i] = put_function(builder, &table->records[i]);
    builder_export(builder, "maps", start);

    start = aligned_here(builder->code);
    for (size_t i = 0; i < table->count; i++)
        put_record(builder, &table->records[i], points[i]);
    builder_export(builder, "codeTable", start);
    free(points);
}
