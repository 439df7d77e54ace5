/* Another engine's memory, seen from this one a read at a time. */
#pragma once

#include "emulated/engine/engine.h"

typedef VECTOR(struct mapping) mapping_list;

/** Fill in the public members and zero the rest. */
struct mirror {
    /** Private, and first: through it system calls and stand-ins read. */
    struct pager pager;
    struct engine *engine;
    /** The engine's own memory lies here, and the other's anywhere else. */
    uint64_t own_start;
    uint64_t own_end;
    /** If it fails, an instruction faults. A probe is the kernel's, and only fails with it. */
    bool (*read)(void *context, uint64_t address, void *buffer, size_t size, bool is_probe);
    void *context;
    /** The code of the other's modules can be run. It is copied once, so it must not change. */
    bool runs_modules;

    /* Private. */
    size_t hooks[4];
    size_t hook_count;
    mapping_list shown;
    /** By the address of a word: which of its bytes were written, in `masks`. */
    struct map written;
    struct arena masks;
};

/** `mirror` must not move afterwards. Deinit it either way, and before its engine. */
bool mirror_init(struct mirror *mirror, struct error *error);
void mirror_deinit(struct mirror *mirror);

/** Makes room for the mappings of `map`, in place of the last map's. */
bool mirror_show(struct mirror *mirror, const struct memory_map *map, struct error *error);

/** Writes as the engine would: reads see these bytes in place of the other engine's. */
void mirror_write(struct mirror *mirror, uint64_t address, const void *bytes, size_t size);
void mirror_forget_writes(struct mirror *mirror);
