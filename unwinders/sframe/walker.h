/* The reference walk over SFrame rows, and the seam where another reader of them goes in. */
#pragma once

#include "tables/sframe/row.h"

#include <truestack.h>

/** Finds rows in a module's .sframe. */
struct sframe_reader {
    /** Gives the `table` that the others take. The section may be empty; its bytes outlive it. */
    void *(*open)(const struct sframe_abi *abi, struct cfi_section section);
    void (*close)(void *table);
    enum cfi_lookup (*find_row)(void *table, uint64_t pc, struct sframe_row *row);
};

/** A walker with no open(). Its user gives it one that calls sframe_walker_open(). */
extern const struct truestack_unwinder sframe_walker;

const char *sframe_walker_open(const struct truestack_target *target,
                               const struct sframe_reader *reader, void **state);
