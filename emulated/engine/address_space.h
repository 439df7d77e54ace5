/* Changes to what is mapped, made to Unicorn and the memory map together while paused. */
#pragma once

#include "emulated/engine/engine.h"

#define GUEST_MEMORY_LIMIT (UINT64_C(4) << 30)

enum {
    MAPPING_LIMIT = 4096,
    /** For AArch64, Unicorn aborts the process at 1,024 regions: these, the data, and its own. */
    CODE_MAPPING_LIMIT = 768,
};

/**
 * Maps zeroed pages as `wanted` describes, and returns their bytes. Returns NULL if the range is
 * in use or a limit is reached.
 */
uint8_t *address_space_map(struct engine *engine, struct mapping wanted);

/** The same for a private mapping of a file, from `offset` on. */
bool address_space_map_file(struct engine *engine, struct mapping wanted,
                            const struct file_contents *file, uint64_t offset);

/** Maps pages that allow no access. They count as memory only once they do. */
bool address_space_reserve(struct engine *engine, uint64_t start, uint64_t end);

/* These take page-aligned ranges, which may have holes. They fail at the limit. */
bool address_space_unmap(struct engine *engine, uint64_t start, uint64_t end);
bool address_space_protect(struct engine *engine, uint64_t start, uint64_t end, unsigned access);
/** Makes the mappings part of `module`. */
bool address_space_assign(struct engine *engine, uint64_t start, uint64_t end,
                          const struct module *module);

/** True if a change may have failed for the number of mappings. */
bool address_space_is_full(const struct engine *engine);

bool address_space_load_module(struct engine *engine, const struct module *module,
                               struct error *error);

/** Takes all memory, and the code translated from it, out of the engine. The map keeps it. */
void address_space_detach(struct engine *engine);
