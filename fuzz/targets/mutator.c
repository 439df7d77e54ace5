/*
 * The mutator that afl-fuzz is given. Its own mostly move blocks about, whereas each of the
 * generator's decisions has a fixed place, near those that it goes with. This one draws a few
 * neighbouring bytes afresh, or takes them from the same place in another input.
 */
#include "support/random.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

enum {
    SIZE_LIMIT = 1024,
    RUN_LENGTH_LIMIT = 8,
    BORROWING_ODDS = 4,
};

struct mutator {
    uint64_t random;
    uint8_t result[SIZE_LIMIT];
};

EXPORTED struct mutator *afl_custom_init(void *fuzzer, unsigned seed);
EXPORTED void afl_custom_deinit(struct mutator *mutator);
EXPORTED size_t afl_custom_fuzz(struct mutator *mutator, const uint8_t *bytes, size_t size,
                                uint8_t **result, const uint8_t *other, size_t other_size,
                                size_t size_limit);

struct mutator *afl_custom_init(void *fuzzer, unsigned seed)
{
    (void)fuzzer;
    struct mutator *mutator = calloc(1, sizeof *mutator);
    if (mutator)
        mutator->random = seed;
    return mutator;
}

void afl_custom_deinit(struct mutator *mutator)
{
    free(mutator);
}

size_t afl_custom_fuzz(struct mutator *mutator, const uint8_t *bytes, size_t size, uint8_t **result,
                       const uint8_t *other, size_t other_size, size_t size_limit)
{
    (void)size_limit;
    size = size < SIZE_LIMIT ? size : SIZE_LIMIT;
    *result = memcpy(mutator->result, bytes, size);
    for (uint64_t runs = 1 + next_random(&mutator->random) % 2; runs > 0 && size > 0; runs--) {
        size_t start = next_random(&mutator->random) % size;
        size_t end = start + 1 + next_random(&mutator->random) % RUN_LENGTH_LIMIT;
        bool borrows = end <= other_size && next_random(&mutator->random) % BORROWING_ODDS == 0;
        for (size_t at = start; at < end && at < size; at++)
            mutator->result[at] = (uint8_t)(borrows ? other[at] : next_random(&mutator->random));
    }
    return size;
}
