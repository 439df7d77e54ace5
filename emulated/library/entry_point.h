/* How to call an unwinder: which of the known interfaces its library has, and under what names. */
#pragma once

#include "emulated/library/driver_protocol.h"
#include "emulated/library/linkage.h"

struct entry_point {
    /** As its header has it, such as "unw_step". */
    const char *name;
    enum driver_interface interface;
    /** They point into the linkage. NULL for one that it lacks. */
    const struct linkage_symbol *functions[FUNCTION_COUNT];
    /** The library's numbers for them. */
    int pc_register;
    int sp_register;
};

/**
 * `function` may be NULL, for the first that the library defines. One that is not known is taken to
 * be like backtrace().
 */
bool entry_point_find(struct entry_point *entry, const struct linkage *linkage, const char *path,
                      const char *function, struct error *error);

static inline bool entry_point_gives_registers(const struct entry_point *entry)
{
    return entry->interface != INTERFACE_BACKTRACE;
}
