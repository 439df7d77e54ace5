/* Programs written as C literals: PROGRAM({NAME("f"), SHAPE_SP, CALLS(NAME("g"))}, ...). */
#pragma once

#include "emulated/synth/program.h"
#include "support/alloc.h"

#define NAME(string)                                                                               \
    {                                                                                              \
        .text = (string)                                                                           \
    }
#define NAMES(...) ((const struct name[]){__VA_ARGS__})
#define CALLS(...) .calls = NAMES(__VA_ARGS__), .call_count = COUNT_OF(NAMES(__VA_ARGS__))
#define SAVES(...) .save_names = NAMES(__VA_ARGS__), .save_count = COUNT_OF(NAMES(__VA_ARGS__))
#define FUNCTIONS(...) ((const struct function[]){__VA_ARGS__})
#define PROGRAM(...)                                                                               \
    (&(struct program){.functions = FUNCTIONS(__VA_ARGS__),                                        \
                       .function_count = COUNT_OF(FUNCTIONS(__VA_ARGS__))})

enum {
    RANDOM_FUNCTIONS = 6,
};

/** A sound program over every shape, size and kind of call, with full unwind tables. */
void random_functions(uint64_t seed, struct function functions[RANDOM_FUNCTIONS]);
