/* The fields and types that differ from one JDK to the next, as each publishes them on x86_64. */
#pragma once

#include "emulated/runtimes/hotspot/published.h"

enum hotspot_jdk_id {
    HOTSPOT_JDK_17,
    HOTSPOT_JDK_21,
    HOTSPOT_JDK_25,
    HOTSPOT_JDK_COUNT,
};

enum hotspot_field_id {
    BLOCK_LENGTH,
    BLOCK_USED,
    BLOB_NAME,
    BLOB_KIND,
    BLOB_TOTAL_SIZE,
    BLOB_HEADER_SIZE,
    BLOB_FRAME_COMPLETE,
    BLOB_DATA_OFFSET,
    BLOB_FRAME_SIZE,
    BLOB_OOP_MAPS,
    BLOB_CODE_BEGIN,
    BLOB_CODE_END,
    BLOB_CONTENT_BEGIN,
    BLOB_DATA_END,
    BLOB_MUTABLE_DATA,
    BLOB_MUTABLE_SIZE,
    BLOB_RELOCATION_SIZE,
    NMETHOD_METHOD,
    NMETHOD_SCOPES,
    NMETHOD_DEOPT_HANDLER,
    NMETHOD_HANDLE_DEOPT_HANDLER,
    NMETHOD_ENTRY_BCI,
    NMETHOD_STATE,
    NMETHOD_EXCEPTION_HANDLER,
    NMETHOD_ORIGINAL_PC,
    NMETHOD_STUBS,
    NMETHOD_CONSTANTS,
    NMETHOD_OOPS,
    NMETHOD_METADATA,
    NMETHOD_PC_DESCS,
    NMETHOD_DEPENDENCIES,
    NMETHOD_HANDLER_TABLE,
    NMETHOD_NULL_CHECK_TABLE,
    NMETHOD_END,
    NMETHOD_IMMUTABLE_DATA,
    NMETHOD_IMMUTABLE_SIZE,
    NMETHOD_ENTRY,
    NMETHOD_VERIFIED_ENTRY,
    NMETHOD_OSR_ENTRY,
    NMETHOD_COMPILE_ID,
    NMETHOD_LEVEL,
    FIELD_OF_ARRAY_CAPACITY,
    FIELD_OF_METHOD_CODE,
    FIELD_OF_METHOD_FLAGS,
    NARROW_OOP_BASE,
    NARROW_OOP_SHIFT,
    HOTSPOT_FIELD_COUNT,
};

enum hotspot_type_id {
    TYPE_BLOCK,
    TYPE_BLOB,
    TYPE_COMPILED_METHOD,
    TYPE_NMETHOD,
    TYPE_OOP_MAP,
    HOTSPOT_TYPE_COUNT,
};

/** What it lacks has no name. */
struct hotspot_jdk {
    uint32_t version;
    /** By their ids. */
    const struct hotspot_field *fields;
    const struct hotspot_type *types;
};

extern const struct hotspot_jdk hotspot_jdks[HOTSPOT_JDK_COUNT];

/** In bytes. Only for a field of a block, a blob or an nmethod. */
size_t hotspot_field_size(const struct hotspot_field *field);

/** A compressed number avoids the byte 0. */
static inline bool hotspot_avoids_zeros(const struct hotspot_jdk *jdk)
{
    return jdk >= &hotspot_jdks[HOTSPOT_JDK_21];
}

/** An interpreter frame's slot for its locals counts words from its fp. */
static inline bool hotspot_has_relative_locals(const struct hotspot_jdk *jdk)
{
    return jdk >= &hotspot_jdks[HOTSPOT_JDK_21];
}

/** So do those for the two ends of its expression stack. */
static inline bool hotspot_has_relative_stack(const struct hotspot_jdk *jdk)
{
    return jdk >= &hotspot_jdks[HOTSPOT_JDK_25];
}

/** An nmethod's metadata, PcDescs and scopes are no part of its blob. */
static inline bool hotspot_has_separate_tables(const struct hotspot_jdk *jdk)
{
    return jdk >= &hotspot_jdks[HOTSPOT_JDK_25];
}
