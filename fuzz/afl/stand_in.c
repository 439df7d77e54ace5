#include "fuzz/afl/stand_in.h"

#include <stddef.h>
#include <stdint.h>

/** Weak, so that it yields to the real runtime in a build that has it. */
#define STANDS_IN_FOR(symbol) __asm__(symbol) __attribute__((weak, visibility("default")))

enum {
    /** Instrumentation without guards has fixed places in a map of this size. */
    CLASSIC_MAP_SIZE = 1 << 16
};

extern uint8_t *afl_map STANDS_IN_FOR("__afl_area_ptr");
extern _Thread_local uint64_t afl_previous[4] STANDS_IN_FOR("__afl_prev_loc");
void afl_add_guards(const uint32_t *start, const uint32_t *end)
    STANDS_IN_FOR("__sanitizer_cov_trace_pc_guard_init");
void afl_pass_guard(const uint32_t *guard) STANDS_IN_FOR("__sanitizer_cov_trace_pc_guard");

static uint8_t map[CLASSIC_MAP_SIZE];
uint8_t *afl_map = map;
_Thread_local uint64_t afl_previous[4];

/** Guards stay 0, so every edge is counted in the map's first byte. */
void afl_add_guards(const uint32_t *start, const uint32_t *end)
{
    map[1] |= start != end;
}

void afl_pass_guard(const uint32_t *guard)
{
    (void)guard;
}

bool afl_stand_in_was_used(void)
{
    for (size_t i = 0; i < sizeof map; i++)
        if (map[i])
            return true;
    return false;
}
