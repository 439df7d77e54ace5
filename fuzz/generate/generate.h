/* Turns any bytes into a valid scenario, which a small change of bytes changes only a little. */
#pragma once

#include "harness/host/unwinder.h"
#include "harness/scenario/scenario.h"

enum fuzz_mode {
    /** Nothing is damaged, though some functions may lack tables, or have only their body's. */
    MODE_INTACT,
    /** Stacks and registers are damaged. */
    MODE_STACKS,
    /** Unwind tables are damaged. */
    MODE_TABLES,
    MODE_COUNT,
};

/** Ends in NULL. */
extern const char *const fuzz_mode_names[MODE_COUNT + 1];

enum {
    /** How many random bytes make a program of the usual size. */
    GENERATOR_INPUT_SIZE = 320,
    /** How many bytes generate_damage() looks at. */
    DAMAGE_INPUT_SIZE = 56,
};

struct fuzz_rules {
    const struct arch *arch;
    enum fuzz_mode mode;
    /** The unwinder is given only what it declares that it can handle. */
    const struct declaration *declares;
    /** More tags to leave out, separated by commas. May be NULL. */
    const char *without;
};

/** False if the unwinder's declarations rule the whole mode out. */
bool fuzz_mode_applies(const struct fuzz_rules *rules);

/** Never fails. The scenario's level is the mode's. Deinit it afterwards. */
void generate(struct scenario *scenario, const uint8_t *bytes, size_t size,
              const struct fuzz_rules *rules);

/** The same, from bytes that the seed decides. */
void generate_at_random(struct scenario *scenario, uint64_t seed, const struct fuzz_rules *rules);

/**
 * Replaces the edits and the level of a scenario that was generated in MODE_STACKS, and nothing
 * else, so it may be done again and again to a copy of one. Each edit applies at some stop. What
 * the edits point to is put in `arena`.
 */
void generate_damage(struct scenario *scenario, struct arena *arena, const uint8_t *bytes,
                     size_t size, const struct fuzz_rules *rules);
