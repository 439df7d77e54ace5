#include "emulated/runtimes/maxine/maxine.h"

#include "emulated/ports/aarch64/aarch64.h"
#include "emulated/ports/sparcv9/sparcv9.h"
#include "emulated/ports/x86_64/x86_64.h"
#include "emulated/runtimes/code_table.h"

enum {
    PARAMETER_LIMIT = 8
};

static const struct runtime_shape shapes[MAXINE_SHAPE_COUNT + 1] = {
    [MAXINE_BASELINE] = {"maxine.baseline", &runtime_maxine, KIND_COMPILED, "baseline",
                         TAKES_BCI | TAKES_LOCALS | TAKES_RECURSE, .weight = 6,
                         .has_second_entry = true},
    [MAXINE_OPT] = {"maxine.opt", &runtime_maxine, KIND_COMPILED, "opt",
                    TAKES_BCI | TAKES_INLINED | TAKES_LOCALS | TAKES_SIZE | TAKES_RECURSE,
                    .weight = 6, .has_second_entry = true},
    [MAXINE_NATIVE] = {"maxine.native", &runtime_maxine, KIND_NATIVE_METHOD, .calls_natively = true,
                       .weight = 1, .has_second_entry = true},
    [MAXINE_ENTRY] = {"maxine.entry", &runtime_maxine, KIND_STUB, .is_called_natively = true,
                      .weight = 1},
};

static const struct runtime_key keys[MAXINE_KEY_COUNT + 1] = {
    [MAXINE_PARAMETERS] = {"parameters", NULL, PARAMETER_LIMIT,
                           1 << MAXINE_BASELINE | 1 << MAXINE_OPT | 1 << MAXINE_NATIVE,
                           "How many parameters it takes."},
};

static void emit_data(struct runtime_builder *builder, uint32_t module)
{
    (void)module;
    uint64_t start = code_address(builder->code);
    bytes_add_word(&builder->code->text, WORD_SIZE, 0);
    builder_export(builder, "lastJavaFrameAnchor", start);
    code_table_write(builder);
}

const struct runtime runtime_maxine = {
    .name = "maxine",
    .reference = "maxine",
    .shapes = shapes,
    .way_in = &shapes[MAXINE_ENTRY],
    .way_out = &shapes[MAXINE_NATIVE],
    .modules = (const struct module_description[]){{.name.text = "maxine.vm"}, {.base = 0}},
    .keys = keys,
    .ports =
        (const struct runtime_port[]){
            {&arch_x86_64, maxine_emit_x86_64, emit_data, .absent_shapes = 0},
            {&arch_aarch64, maxine_emit_aarch64, emit_data, .absent_shapes = 0},
            {&arch_sparcv9, maxine_emit_sparcv9, emit_data, .absent_shapes = 0},
            {0},
        },
    .formats = (const struct runtime_format[]){{"inspector", .print = maxine_print_inspector,
                                                .list_answer = maxine_list_inspector},
                                               {0}},
    .state_size = sizeof(struct code_table),
};
