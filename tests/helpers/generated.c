#include "helpers/generated.h"

#include "emulated/record/record.h"
#include "helpers/test.h"
#include "support/random.h"

#include <string.h>

static struct arena kept;

struct input input_of_seed(uint64_t seed)
{
    struct input input;
    uint64_t state = mix_bits(seed);
    for (size_t i = 0; i < sizeof input.bytes; i++)
        input.bytes[i] = (uint8_t)next_random(&state);
    return input;
}

void generate_from_seed(struct scenario *scenario, uint64_t seed, const struct fuzz_rules *rules)
{
    struct input input = input_of_seed(seed);
    generate(scenario, input.bytes, sizeof input.bytes, rules);
}

const struct settings *settings_for(const char *label)
{
    int length = (int)strcspn(label, ":");
    struct unwinder *unwinder = arena_allocate(&kept, 1, sizeof *unwinder);
    *unwinder = (struct unwinder){
        .label = label,
        .path = arena_format(&kept, BUILD_DIR "/unwinders/%.*s.so", length, label),
        .options = label + length + (label[length] == ':'),
        .is_built_in = true,
    };
    struct error error;
    if (!unwinder_describe(unwinder, &error))
        fail_test("%s", error.message);
    struct settings *settings = arena_allocate(&kept, 1, sizeof *settings);
    *settings = (struct settings){
        .command = "truestack",
        .unwinders = {unwinder, 1, 1},
        .instruction_limit = DEFAULT_INSTRUCTION_LIMIT,
        .level = LEVEL_COUNT,
        .jobs = 1,
    };
    return settings;
}
