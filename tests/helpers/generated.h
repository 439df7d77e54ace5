/* Seeded input for the generator, and settings for what it makes. */
#pragma once

#include "fuzz/generate/generate.h"
#include "harness/run/settings.h"

struct input {
    uint8_t bytes[GENERATOR_INPUT_SIZE];
};

struct input input_of_seed(uint64_t seed);
void generate_from_seed(struct scenario *scenario, uint64_t seed, const struct fuzz_rules *rules);

/** The usual settings for one built-in unwinder, such as "broken:stale-row". They never die. */
const struct settings *settings_for(const char *label);
