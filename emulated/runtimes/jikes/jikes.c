#include "emulated/runtimes/jikes/jikes.h"

#include "emulated/ports/x86_64/x86_64.h"

enum {
    ARGUMENT_LIMIT = 8,
    SIBLING_LIMIT = 3,
};

static const struct runtime_shape shapes[JIKES_SHAPE_COUNT + 1] = {
    [JIKES_BASELINE] = {"jikes.baseline", &runtime_jikes, KIND_COMPILED, "baseline",
                        TAKES_BCI | TAKES_LOCALS | TAKES_RECURSE, .weight = 6},
    [JIKES_OPT] = {"jikes.opt", &runtime_jikes, KIND_COMPILED, "opt",
                   TAKES_BCI | TAKES_INLINED | TAKES_SIZE | TAKES_SAVES | TAKES_RECURSE,
                   .weight = 6},
    [JIKES_JNI] = {"jikes.jni", &runtime_jikes, KIND_NATIVE_METHOD, .calls_natively = true,
                   .weight = 1},
    [JIKES_BRIDGE] = {"jikes.bridge", &runtime_jikes, KIND_COMPILED, "baseline",
                      TAKES_BCI | TAKES_LOCALS, .is_called_natively = true, .weight = 1},
    [JIKES_INVISIBLE] = {"jikes.invisible", &runtime_jikes, KIND_INVISIBLE, .weight = 2},
    [JIKES_TRAP] = {"jikes.trap", &runtime_jikes, KIND_STUB, .weight = 2},
    [JIKES_THREAD] = {"jikes.thread", &runtime_jikes, KIND_INVISIBLE, .is_called_natively = true,
                      .is_root = true},
};

static const struct runtime_key keys[JIKES_KEY_COUNT + 1] = {
    [JIKES_ARGUMENTS] = {"arguments", NULL, ARGUMENT_LIMIT,
                         1 << JIKES_BASELINE | 1 << JIKES_OPT | 1 << JIKES_JNI,
                         "Words that its caller pushes and its `ret` pops."},
    [JIKES_SIBLINGS] =
        {"siblings", NULL, SIBLING_LIMIT, 1 << JIKES_OPT,
         "How many methods that make no calls are inlined beside each of `inlined`."},
};

const struct runtime runtime_jikes = {
    .name = "jikes",
    .reference = "jikes",
    .shapes = shapes,
    .way_in = &shapes[JIKES_BRIDGE],
    .way_out = &shapes[JIKES_JNI],
    .first_way_in = &shapes[JIKES_THREAD],
    .modules = (const struct module_description[]){{.name.text = "RVM.image"}, {.base = 0}},
    .keys = keys,
    .ports =
        (const struct runtime_port[]){
            {&arch_x86_64, jikes_emit_x86_64, jikes_emit_tables, .absent_shapes = 0},
            {0},
        },
    .state_size = sizeof(struct jikes_state),
};
