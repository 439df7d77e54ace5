#include "helpers/program.h"

static const struct name names[RANDOM_FUNCTIONS] = {NAME("f0"), NAME("f1"), NAME("f2"),
                                                    NAME("f3"), NAME("f4"), NAME("f5")};

static uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % limit;
}

/** It calls only functions that come after it. */
static struct function random_function(uint64_t *seed, uint32_t position)
{
    static const uint32_t sizes[] = {
        0, 0, 1, 24, 240, 496, 3904, 4080, 4096, 9000, 16384, 70000, FRAME_SIZE_LIMIT};
    struct function function = {.name = names[position]};
    function.shape = (enum frame_shape)random_below(seed, SHAPE_REALIGN + 1);
    function.record = (enum record_position)random_below(seed, RECORD_TOP + 1);
    function.size = sizes[random_below(seed, COUNT_OF(sizes))];
    function.save_count = random_below(seed, 2) ? random_below(seed, 4) : random_below(seed, 22);
    if (position + 1 == RANDOM_FUNCTIONS)
        return function;

    const struct name *next = &names[position + 1];
    uint32_t later = RANDOM_FUNCTIONS - position - 1;
    if (function.shape == SHAPE_LEAF || random_below(seed, 4) == 0)
        function.tail_call = *next;
    else if (random_below(seed, 6) == 0)
        function.noreturn_call = next[random_below(seed, later)];
    if (function.shape != SHAPE_LEAF) {
        function.recurse = random_below(seed, 3);
        function.calls = next;
        function.call_count = later > 1 ? 1 + random_below(seed, 2) : 1;
    }
    return function;
}

void random_functions(uint64_t seed, struct function functions[RANDOM_FUNCTIONS])
{
    for (uint32_t i = 0; i < RANDOM_FUNCTIONS; i++)
        functions[i] = random_function(&seed, i);
}
