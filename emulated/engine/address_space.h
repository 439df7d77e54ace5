/* Changes to what is mapped, made to Unicorn and the memory map together while paused. */
#pragma once

#include "emulated/engine/engine.h"

#define GUEST_MEMORY_LIMIT (UINT64_C(4) << 30)

enum {
    /** Unicorn aborts the process at about a thousand. */
    MAPPING_LIMIT = 512,
};

/**
 * Maps zeroed pages as `wanted` describes, and returns their bytes. Returns NULL if the range is
 * in use or a limit is reached.
 */
uint8_t *address_space_map(struct engine *engine, struct mapping wanted);

/* These take page-aligned ranges, which may have holes. They fail at the limit. */
bool address_space_unmap(struct engine *engine, uint64_t start, uint64_t end);
bool address_space_protect(struct engine *engine, uint64_t start, uint64_t end, unsigned access);

bool address_space_load_module(struct engine *engine, const struct module *module,
                               struct error *error);

/** Takes all memory, and the code translated from it, out of the engine. The map keeps it. */
void address_space_detach(struct engine *engine);
