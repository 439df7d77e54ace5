/* The notes that name the methods of a running HotSpot's frames. */
#pragma once

#include "emulated/runtimes/hotspot/live/vm.h"

/** One method, as the interpreter or as one nmethod runs it. It is each of its notes' `details`. */
struct method_notes {
    const char *name;
    /** With its frame complete, and with its frame being made or taken down. */
    const struct source_note *in_body;
    const struct source_note *at_edge;
    uint64_t bytecodes;
    uint32_t bytecode_count;
    /** The nmethod, or 0. */
    uint64_t nmethod;
};

/** Set `vm` and `arena`, and zero the rest. */
struct method_cache {
    const struct vm *vm;
    struct arena *arena;
    struct map names;
    struct map interpreted;
    struct map calls;
};

void method_cache_deinit(struct method_cache *cache);

/* `method` is the address of a Method. */

/** Such as "java.lang.String.length". Equal names are one pointer. */
const char *method_name(struct method_cache *cache, uint64_t method);
const struct method_notes *interpreted_method(struct method_cache *cache, uint64_t method);
const struct method_notes *compiled_method(struct method_cache *cache, uint64_t nmethod);

/** For an interpreted frame that is at an invoke. */
const struct source_note *note_at_bytecode(struct method_cache *cache,
                                           const struct method_notes *method, uint32_t bci);

/** For a compiled frame that waits `offset` bytes into its code. The VM's scopes say what is
 * inlined. */
const struct source_note *note_at_call(struct method_cache *cache,
                                       const struct method_notes *method, uint64_t offset);
