#include "emulated/runtimes/azul/azul.h"

#include "emulated/image/image.h"
#include "emulated/ports/x86_64/x86_64.h"
#include "emulated/runtimes/code_table.h"

enum {
    COMPILED_KEYS = TAKES_BCI | TAKES_INLINED | TAKES_LOCALS | TAKES_REGISTER_LOCALS | TAKES_SIZE |
                    TAKES_RECURSE,
};

static const struct runtime_shape shapes[AZUL_SHAPE_COUNT + 1] = {
    [AZUL_INTERPRETED] = {"azul.interpreted", &runtime_azul, KIND_INTERPRETED,
                          .takes = TAKES_BCI | TAKES_LOCALS | TAKES_RECURSE, .weight = 6,
                          .stack_limit = AZUL_BLOCK_SIZE / 2},
    [AZUL_C1] = {"azul.c1", &runtime_azul, KIND_COMPILED, "c1", COMPILED_KEYS, .weight = 3},
    [AZUL_C2] = {"azul.c2", &runtime_azul, KIND_COMPILED, "c2", COMPILED_KEYS, .weight = 3},
    [AZUL_NATIVE] = {"azul.native", &runtime_azul, KIND_NATIVE_METHOD, .calls_natively = true,
                     .weight = 1},
    [AZUL_ENTRY] = {"azul.entry", &runtime_azul, KIND_STUB, .is_called_natively = true,
                    .weight = 1},
};

static const struct runtime_key keys[AZUL_KEY_COUNT + 1] = {
    [AZUL_CLASS] = {"class", (const char *const[]){"object", "string", NULL}, 0,
                    1 << AZUL_INTERPRETED | 1 << AZUL_C1 | 1 << AZUL_C2,
                    "The class of its references."},
};

static bool check(const struct function *function, struct error *error)
{
    for (size_t i = 0; i < function->scope_count; i++) {
        for (size_t j = 0; j < function->scopes[i].local_count; j++) {
            const struct local *local = &function->scopes[i].locals[j];
            if (local->type == LOCAL_REFERENCE && local->has_value && local->value)
                return FAIL_AT(error, function->name.place,
                               "'%s' gives a reference a value, but Azul's carry a space and a "
                               "class; give null or none",
                               function->name.text);
        }
    }
    return true;
}

/** Adds up the interpreter's locals, and refuses an interpreted frame on a named stack. */
static bool measure_locals(const struct plan *plan, struct arena *arena, uint64_t *size,
                           struct error *error)
{
    const struct program *program = plan->program;
    bool *is_elsewhere = arena_allocate(arena, program->function_count, sizeof *is_elsewhere);
    for (size_t rank = program->function_count; rank-- > 0;) {
        size_t i = plan->graph.callees_first[rank];
        const struct function *function = &program->functions[i];
        for (size_t call = 0; call < callee_count(function); call++)
            is_elsewhere[plan->graph.callees[i][call]] |= is_elsewhere[i] || function->stack.text;
        if (function->managed != &shapes[AZUL_INTERPRETED] || !function->scopes->slot_count)
            continue;
        if (is_elsewhere[i])
            return FAIL_UNSUPPORTED(error, function->name.place,
                                    "'%s' runs on a named stack, from which Azul's interpreter "
                                    "cannot find its locals",
                                    function->name.text);
        *size += (uint64_t)function->scopes->slot_count * WORD_SIZE * (function->recurse + 1);
    }
    return true;
}

/** It lies at the bottom of the block whose top is the thread's stack, a guard page into it. */
static bool place_locals(const struct plan *plan, struct image *image, struct extra_stack *stack,
                         struct error *error)
{
    uint64_t size = 0;
    if (!measure_locals(plan, &image->arena, &size, error))
        return false;
    if (size == 0)
        return true;
    const struct layout *layout = &image->layout;
    uint64_t page = image->arch->page_size;
    uint64_t start = ((layout->stack_end - 1) & ~(uint64_t)(AZUL_BLOCK_SIZE - 1)) + page;
    *stack = (struct extra_stack){"jexstk", start, start + round_up(size, page)};
    return stack->end + page + round_up(layout->stack_size, page) <= layout->stack_end ||
           FAIL_UNSUPPORTED(error, (struct place){0},
                            "an Azul thread has 2 MiB for its stack and its interpreter's locals; "
                            "use smaller frames, less recursion or a smaller 'stack'");
}

static void emit_data(struct runtime_builder *builder, uint32_t module)
{
    (void)module;
    struct bytes *data = &builder->code->text;
    uint64_t start = code_address(builder->code);
    bytes_pad_to(data, data->size + AZUL_THREAD_LOCALS_TOP);
    bytes_add_word(data, WORD_SIZE, builder->side_stack.start);
    builder_export(builder, "javaThread", start);
    code_table_write(builder);
}

const struct runtime runtime_azul = {
    .name = "azul",
    .reference = "azul",
    .shapes = shapes,
    .way_in = &shapes[AZUL_ENTRY],
    .way_out = &shapes[AZUL_NATIVE],
    .modules = (const struct module_description[]){{.name.text = "azul.vm"}, {.base = 0}},
    .keys = keys,
    .ports =
        (const struct runtime_port[]){
            {&arch_x86_64, azul_emit_x86_64, emit_data, .absent_shapes = 0}, {0}},
    .formats =
        (const struct runtime_format[]){
            {"xml", .print = azul_print_xml, .list_answer = azul_list_xml}, {0}},
    .state_size = sizeof(struct code_table),
    .check = check,
    .place_side_stack = place_locals,
};
