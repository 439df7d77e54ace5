/* Registers, as the remote protocol lays them out for one debugger and architecture. */
#pragma once

#include "support/text.h"

#include <truestack.h>

enum {
    AARCH64_VG = 46,
    ARM_D0 = 256,
};

enum register_source {
    /** Zeroed: no unwinder needs it, but a debugger may insist on reading it. */
    FROM_NOWHERE,
    FROM_REGISTER,
    FROM_PC,
    FROM_EXTRA,
    /** ARM's CPSR, of which only the T bit is known. */
    FROM_MODE,
};

/** Registers of one size that follow each other, in the debugger's order and in DWARF's. */
struct register_run {
    uint32_t count;
    uint32_t size;
    enum register_source source;
    /** The first one's DWARF number. */
    uint32_t number;
    const char *extra;

    /* For a description. */
    /** Followed by an index if there are several. */
    const char *name;
    const char *type;
    /** lldb's word for its role, where lldb does not know that from the name. */
    const char *generic;
    /** The feature that begins here. */
    const char *feature;
    uint32_t first_index;
    /** `size` is for each 64 bits of the vector length. */
    bool is_scalable;
};

struct register_layout {
    const char *arch;
    /** The debugger's name for the architecture. */
    const char *remote_arch;
    /** Ends with a count of 0. */
    const struct register_run *runs;
    /** The debugger has no default layout that will do, so it is sent a description. */
    bool is_described;
};

/** The length of scalable vectors, in words of 64 bits. A connection's layout depends on it. */
uint32_t remote_vector_words(struct truestack_walk *walk);

/** Adds the register at `index` in `run`. If it is unknown, adds x for each digit and fails. */
bool remote_add_register(struct text *reply, const struct register_run *run, uint32_t index,
                         uint32_t vector_words, struct truestack_walk *walk);

/** Adds the XML that describes the layout. */
void remote_add_description(struct text *xml, const struct register_layout *layout,
                            uint32_t vector_words);
