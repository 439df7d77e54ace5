#include "emulated/runtimes/maxine/methods.h"

#include "emulated/runtimes/maxine/layout.h"

enum {
    /** Slot 0 of an optimised frame is kept for deoptimisation. */
    FIRST_OPT_SLOT = 1,
    NOTED_SLOT_LIMIT = 5,
};

struct maxine_layout maxine_layout_of(const struct arch *arch, const void *details)
{
    const struct code_record *record = details;
    return (struct maxine_layout){
        .kind = record->kind,
        .link_size = (int32_t)maxine_link_size(arch),
        .window_area_size = arch->register_windows ? MAXINE_WINDOW_AREA_SIZE : 0,
        .frame_size = (int32_t)record->frame_size,
        .parameters_size = record->kind == MAXINE_BASELINE ? (int32_t)record->arguments_size : 0,
        .locals_size = (int32_t)record->locals_size,
    };
}

static enum maxine_kind kind_of(const struct function *function)
{
    return (enum maxine_kind)(function->managed - runtime_maxine.shapes);
}

/** Its first locals are its parameters. Any more parameters take a slot each. */
static uint32_t parameters_size(const struct function *function)
{
    const struct scope *scope = function->scopes;
    uint32_t count = function->options[MAXINE_PARAMETERS];
    uint32_t slots = count < scope->local_count
                         ? scope->locals[count].slot
                         : scope->slot_count + count - (uint32_t)scope->local_count;
    return slots * MAXINE_JAVA_SLOT_SIZE;
}

static struct value_location from_base(const struct maxine_layout *layout, int32_t offset)
{
    return (struct value_location){.base = AT_CALLER_SP,
                                   .offset = offset - maxine_caller_sp_offset(layout) +
                                             layout->window_area_size};
}

static void mark(const struct maxine_routine *routine, int32_t bci, struct code_position position)
{
    static const char *const fields[] = {"anchor_previous", "anchor_pc", "anchor_sp", "anchor_fp"};
    struct maxine_layout layout = maxine_layout_of(routine->code->arch, routine->record);
    struct noted_slot *slots =
        arena_allocate(routine->builder->arena, NOTED_SLOT_LIMIT, sizeof *slots);
    if (routine->holds & HOLDS_CALLER_FP)
        slots[position.slot_count++] = (struct noted_slot){
            .name = "caller_fp", .where = from_base(&layout, maxine_caller_fp_offset(&layout))};
    if (routine->holds & HOLDS_RETURN_ADDRESS)
        slots[position.slot_count++] = (struct noted_slot){
            "return_address", from_base(&layout, maxine_return_offset(&layout)), true};
    for (size_t i = 0; routine->holds & HOLDS_ANCHOR && i < COUNT_OF(fields); i++)
        slots[position.slot_count++] = (struct noted_slot){
            .name = fields[i], .where = from_base(&layout, ANCHOR + (int32_t)i * WORD_SIZE)};
    if (routine->holds & HOLDS_ANCHOR && layout.window_area_size)
        slots[position.slot_count++] =
            (struct noted_slot){.name = "anchor_link", .where = from_base(&layout, ANCHOR_LINK)};
    position.slots = slots;
    code_table_mark(routine->builder, routine->record, bci, position);
}

void maxine_mark(struct maxine_routine *routine, unsigned holds, enum noted_transfer transfer)
{
    routine->holds = holds;
    mark(routine, NO_BCI, (struct code_position){.transfer = transfer});
}

/** Optimised code has maps only at its calls, and stubs have no bytecodes. */
static void mark_bytecode(const struct maxine_routine *routine, int32_t bci, bool is_call)
{
    if (routine->record->kind == MAXINE_BASELINE || routine->record->kind == MAXINE_OPT)
        mark(routine, bci,
             (struct code_position){.lacks_scopes =
                                        routine->record->kind == MAXINE_OPT && !is_call});
}

/** Sets the frame's sizes, and gives each live local its bit in the reference map. */
static void lay_out(const struct maxine_routine *routine)
{
    struct code_record *record = routine->record;
    const struct function *function = record->function;
    uint32_t link_size = maxine_link_size(routine->code->arch);
    if (record->kind == MAXINE_BASELINE) {
        uint32_t java_size = function->scopes->slot_count * MAXINE_JAVA_SLOT_SIZE;
        record->arguments_size = parameters_size(function);
        record->locals_size =
            java_size > record->arguments_size ? java_size - record->arguments_size : 0;
        uint32_t caller_fp_size = routine->code->arch->register_windows ? 0 : link_size;
        record->frame_size = record->locals_size + MAXINE_TEMPLATE_SIZE + caller_fp_size;
    }
    struct maxine_layout layout = maxine_layout_of(routine->code->arch, record);
    int32_t next = FIRST_OPT_SLOT;
    for (size_t i = function->scope_count; i-- > 0;) {
        for (size_t j = 0; j < record->frames[i].local_count; j++) {
            const struct noted_local *local = &record->frames[i].locals[j];
            if (local->is_live)
                record->locations[i][j] =
                    record->kind == MAXINE_OPT
                        ? next++
                        : (maxine_local_offset(&layout, local->slot) + layout.locals_size) /
                              MAXINE_SLOT_SIZE;
        }
    }
    uint32_t used = record->kind == MAXINE_OPT ? (uint32_t)next * MAXINE_SLOT_SIZE + function->size
                                               : ANCHOR_END;
    if (record->kind != MAXINE_BASELINE)
        record->frame_size = (uint32_t)round_up(used + link_size, STACK_ALIGNMENT) - link_size;
}

/** The reference map begins at the sp. A parameter lies above the frame, and is there already. */
static void store_locals(const struct maxine_routine *routine)
{
    const struct code_record *record = routine->record;
    struct maxine_layout layout = maxine_layout_of(routine->code->arch, record);
    for (size_t i = record->function->scope_count; i-- > 0;) {
        for (size_t j = 0; j < record->frames[i].local_count; j++) {
            struct noted_local *local = &record->frames[i].locals[j];
            int32_t offset = record->locations[i][j] * MAXINE_SLOT_SIZE;
            if (!local->is_live)
                continue;
            local->where = from_base(&layout, offset - layout.locals_size);
            if (offset < layout.frame_size)
                routine->isa->store_constant(routine->code, (uint32_t)offset, local->value);
        }
    }
}

void maxine_store_arguments(const struct maxine_routine *routine, const struct function *callee)
{
    const struct scope *scope = callee->scopes;
    uint32_t size = parameters_size(callee);
    for (size_t i = 0; i < scope->local_count && i < callee->options[MAXINE_PARAMETERS]; i++)
        if (!scope->locals[i].is_dead)
            routine->isa->store_constant(routine->code,
                                         size - (scope->locals[i].slot + 1) * MAXINE_JAVA_SLOT_SIZE,
                                         scope->locals[i].value);
}

static void link_anchor(struct maxine_routine *routine, uint64_t pc)
{
    routine->isa->store_constant(routine->code, ANCHOR_PC, pc);
    routine->isa->link_anchor(routine->code, builder_get(routine->builder, "lastJavaFrameAnchor"));
    maxine_mark(routine, HOLDS_ANCHOR, NOTED_NOTHING);
}

static void unlink_anchor(struct maxine_routine *routine)
{
    routine->isa->unlink_anchor(routine->code,
                                builder_get(routine->builder, "lastJavaFrameAnchor"));
    maxine_mark(routine, 0, NOTED_NOTHING);
}

static void call_native(struct maxine_routine *routine, size_t callee, size_t call)
{
    size_t position = routine->record->position;
    link_anchor(routine, builder_get(routine->builder, "return %zu %zu", position, call));
    routine->code->arch->frames->call(routine->code, (struct label){callee});
    builder_place(routine->builder, "return %zu %zu", position, call);
    unlink_anchor(routine);
}

static void call_java(const struct maxine_routine *routine, size_t callee, int32_t bci)
{
    struct code_record *record = routine->record;
    const struct function *function = builder_function(routine->builder, callee);
    bool is_baseline = record->kind == MAXINE_BASELINE;
    if (function->recurse && callee != record->position)
        routine->isa->clear_depth(routine->code);
    if (is_baseline && parameters_size(function))
        routine->isa->lower_sp(routine->code, parameters_size(function));
    if (is_baseline && kind_of(function) == MAXINE_BASELINE)
        maxine_store_arguments(routine, function);
    uint32_t start = code_table_offset(routine->builder, record);
    mark_bytecode(routine, bci, true);
    routine->code->arch->frames->call(routine->code, is_baseline ? (struct label){callee}
                                                                 : routine->opt_entries[callee]);
    if (record->kind == MAXINE_OPT)
        code_table_add_point(routine->builder, record, start, bci);
    mark_bytecode(routine, bci, false);
}

static void call_self(const struct maxine_routine *routine, int32_t bci, struct label done)
{
    struct label innermost = code_new_label(routine->code);
    routine->isa->deepen(routine->code, routine->record->function->recurse, innermost);
    call_java(routine, routine->record->position, bci);
    routine->code->arch->frames->jump(routine->code, done);
    code_place(routine->code, innermost);
}

static void body(struct maxine_routine *routine)
{
    struct runtime_builder *builder = routine->builder;
    struct code_record *record = routine->record;
    const struct function *function = record->function;
    struct label done = code_new_label(routine->code);
    size_t first = function->recurse > 0;
    size_t count = first + function->call_count;
    for (size_t call = 0; call < count || call == 0; call++) {
        uint32_t start = code_table_offset(builder, record);
        int32_t bci = scopes_call_bci(function, call);
        mark_bytecode(routine, bci, false);
        if (count == 0)
            routine->isa->clear_depth(routine->code); // So that it has an instruction.
        else if (call < first)
            call_self(routine, bci, done);
        else if (record->kind == MAXINE_NATIVE)
            call_native(routine, builder_callee(builder, record->position, call), call);
        else
            call_java(routine, builder_callee(builder, record->position, call - first), bci);
        if (record->kind == MAXINE_BASELINE)
            code_table_add_point(builder, record, start, bci);
    }
    code_place(routine->code, done);
}

static void emit_method(struct maxine_routine *routine, size_t position)
{
    struct runtime_builder *builder = routine->builder;
    enum maxine_kind kind = kind_of(builder_function(builder, position));
    struct code_record *record = code_table_begin_function(builder, position, kind);
    routine->record = record;
    lay_out(routine);
    routine->has_adapter = kind == MAXINE_BASELINE ? record->arguments_size : kind != MAXINE_ENTRY;
    routine->adapter = routine->has_adapter ? code_new_label(routine->code) : (struct label){0};
    maxine_mark(routine, 0, NOTED_NOTHING);
    if (kind != MAXINE_ENTRY)
        routine->isa->entries(routine, routine->opt_entries[position]);
    record->prologue_offset = code_table_offset(builder, record);
    routine->isa->prologue(routine);
    store_locals(routine);
    if (kind == MAXINE_ENTRY)
        link_anchor(routine, 0);
    record->filled_offset = code_table_offset(builder, record);

    builder_begin_body(builder);
    body(routine);
    builder_end_body(builder);

    maxine_mark(routine, routine->holds, NOTED_NOTHING);
    if (kind == MAXINE_ENTRY)
        unlink_anchor(routine);
    routine->isa->epilogue(routine);
    code_table_end(builder, record);
}

/** Maxine shares an adapter among the methods of one signature. Here each has its own. */
static void emit_adapter(struct maxine_routine *routine, const struct function *callee)
{
    struct runtime_builder *builder = routine->builder;
    bool to_opt = kind_of(callee) != MAXINE_BASELINE;
    const char *name = arena_format(builder->arena, "%s_%s",
                                    to_opt ? "baseline2opt" : "opt2baseline", callee->name.text);
    routine->record = code_table_begin_glue(
        builder, name, to_opt ? MAXINE_BASELINE_TO_OPT : MAXINE_OPT_TO_BASELINE);
    routine->record->arguments_size = parameters_size(callee);
    code_place(routine->code, routine->adapter);
    routine->isa->adapter(routine, callee);
    code_table_end(builder, routine->record);
}

void maxine_emit_methods(struct runtime_builder *builder, const struct maxine_isa *isa)
{
    size_t count = builder->plan->program->function_count;
    struct label *opt_entries = arena_allocate(builder->arena, count, sizeof *opt_entries);
    for (size_t i = 0; i < count; i++)
        opt_entries[i] = code_new_label(builder->code);
    for (size_t i = 0; i < count; i++) {
        const struct function *function = builder_function(builder, i);
        struct maxine_routine routine = {builder, builder->code, isa, .opt_entries = opt_entries};
        if (function->managed)
            emit_method(&routine, i);
        if (routine.has_adapter)
            emit_adapter(&routine, function);
    }
}
