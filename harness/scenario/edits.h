/* The `damage` key: edits to what an unwinder sees, in terms that fit any stop. */
#pragma once

#include "emulated/synth/key.h"
#include "harness/scenario/value.h"
#include "harness/terms/terms.h"

enum {
    EDIT_LIMIT = 32
};

/** "NAME", "NAME+N", "NAME-N", or a number. */
struct term {
    /** NULL for a number. */
    const char *name;
    uint64_t offset;
    struct place place;
};

enum edit_kind {
    EDIT_NONE,
    EDIT_SET,
    EDIT_UNREADABLE,
    /** One walk with the first read failed, one with the second, and so on. */
    EDIT_FAIL_EACH_READ,
    EDIT_CUT,
    /** One walk for each length of the stack copy that changes a read. */
    EDIT_CUT_EVERYWHERE,
    EDIT_WITHHOLD,
};

struct edit {
    enum edit_kind kind;
    struct place place;
    struct term target;
    struct term value;
    /** Bytes that are unreadable (0 for the target's own size), or that a cut leaves. */
    uint32_t size;
    const struct name *registers;
    size_t register_count;
};

extern const struct key edit_keys[];

/* Their target is a scenario. Reading also gives it its default level. */
key_reader read_damage;
key_writer write_damage;

/** What a scenario with these edits expects, unless it says otherwise. */
enum level edits_default_level(const struct edit *edits, size_t count);
