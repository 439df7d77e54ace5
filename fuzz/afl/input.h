/*
 * What an input of a coverage-guided fuzzer means. Its first byte chooses one of the campaign's
 * architectures and modes, and the rest go to the generator. Damaged stacks skip building and
 * recording: one byte chooses a program from a pool, two a stop, and the rest are edits.
 */
#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/trial.h"

enum {
    /** A shorter input, like the one that AFL++'s driver warms up with, stands for nothing. */
    AFL_INPUT_LEAST = 8,
    AFL_EDITS_OFFSET = 4,
    AFL_INPUT_MOST = 1 + GENERATOR_INPUT_SIZE,
    AFL_POOL_SIZE = 32,
};

/** How many bytes of an input have a meaning under these rules. */
static inline size_t afl_input_size(const struct fuzz_rules *rules)
{
    return rules->mode == MODE_STACKS ? AFL_EDITS_OFFSET + DAMAGE_INPUT_SIZE : AFL_INPUT_MOST;
}

struct afl_decoder {
    const struct campaign *campaign;
    /** For each of its rules: AFL_POOL_SIZE programs, the same in every run, or NULL. */
    struct pooled_program *pools[ARCH_LIMIT * MODE_COUNT];
};

/** Records the pools. It does not load the unwinder. Deinit `decoder` either way. */
bool afl_decoder_init(struct afl_decoder *decoder, const struct campaign *campaign,
                      struct error *error);
void afl_decoder_deinit(struct afl_decoder *decoder);

/* These need an input of AFL_INPUT_LEAST bytes or more. */

/** The scenario borrows from the decoder. Deinit it afterwards. */
const struct arch *afl_input_scenario(const struct afl_decoder *decoder, const uint8_t *bytes,
                                      size_t size, struct scenario *scenario);

/** Gives what trial_run() would give for that scenario. */
bool afl_input_try(const struct afl_decoder *decoder, const uint8_t *bytes, size_t size,
                   struct trial *trial, struct error *error);
