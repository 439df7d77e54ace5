/* Each architecture's registers, as gdb's remote protocol lays them out. */
#pragma once

#include "support/text.h"

#include <truestack.h>

struct gdb_arch {
    const char *name;
    /** For the description of the target. */
    const char *gdb_name;
    /** Ends with a count of 0. */
    const struct register_run *runs;
    /** gdb's default layout lacks something that the guest has, so it is sent a description. */
    bool is_described;
};

/** NULL if there is none. */
const struct gdb_arch *gdb_arch_by_name(const char *name);

/** The length of scalable vectors, in words of 64 bits. A connection's layout depends on it. */
uint32_t gdb_vector_words(struct truestack_walk *walk);

/** Adds the answer to a `g` packet. */
void gdb_add_registers(struct text *reply, const struct gdb_arch *arch, uint32_t vector_words,
                       struct truestack_walk *walk);

/** Adds the XML that describes the layout. */
void gdb_add_description(struct text *xml, const struct gdb_arch *arch, uint32_t vector_words);
