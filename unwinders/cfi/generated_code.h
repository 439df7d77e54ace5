/* The tables of generated code, which the guest lists by gdb's JIT interface. */
#pragma once

#include "support/alloc.h"
#include "tables/dwarf/cfi.h"

#include <truestack.h>

struct generated_object {
    /** The address of its entry in the list. */
    uint64_t entry;
    uint8_t *eh_frame;
    /** NULL if it could not be read. */
    struct cfi_table *table;
};

struct generated_code {
    /** The module that has the list's head, or NULL; and where. */
    const struct truestack_module *owner;
    uint64_t descriptor;
    VECTOR(struct generated_object) objects;
};

void generated_code_deinit(struct generated_code *code);

/** Call it for each module that is loaded. */
void generated_code_seek_list(struct generated_code *code, const struct truestack_module *module);

/** Follows the list as it is now. Returns true if rows that it gave earlier are gone. */
bool generated_code_update(struct generated_code *code, const struct unwind_abi *abi,
                           struct truestack_walk *host);

enum cfi_lookup generated_code_row(const struct generated_code *code, uint64_t pc,
                                   const struct cfi_row **row);
