/* The part of gHotSpotVMStructs and gHotSpotVMTypes that the guest has, whatever its JDK. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    STATIC_FIELD = -1
};

struct hotspot_field {
    const char *type;
    const char *name;
    /** NULL where libjvm gives none. */
    const char *field_type;
    /** Or STATIC_FIELD. */
    int64_t offset;
};

struct hotspot_type {
    const char *name;
    const char *superclass;
    uint64_t size;
};

/** The last is an anchor's fp, which SPARC lacks. */
extern const struct hotspot_field hotspot_fields[];
extern const size_t hotspot_field_count;
extern const struct hotspot_type hotspot_types[];
extern const size_t hotspot_type_count;
