/* Reading the code table of emulated/runtimes/README.md. Each function is false if a read fails. */
#pragma once

#include <truestack.h>

enum {
    MANAGED_NAME_SIZE = 256,
    MANAGED_SLOT_LIMIT = 128,
    /** The type of a slot that is dead, or the second of two. */
    MANAGED_NO_TYPE = '-',
};

struct managed_array {
    uint64_t address;
    uint64_t count;
};

/** Reads a record that is all words, in the guest's byte order. */
bool managed_read_words(struct truestack_walk *host, uint64_t address, void *record, size_t size);

/* These two are laid out as in the guest. */

struct managed_routine {
    struct managed_array code;
    uint64_t kind;
    /** The address of its method, or 0 for glue. */
    uint64_t method;
    uint64_t frame_size;
    uint64_t arguments_size;
    uint64_t locals_size;
    uint64_t prologue_offset;
    uint64_t built_offset;
    uint64_t filled_offset;
    struct managed_array points;
};

struct managed_method {
    struct managed_array name;
    struct managed_array types;
    struct managed_array variables;
};

/** Also false if no routine holds `pc`. */
bool managed_routine_at(struct truestack_walk *host, const struct truestack_span *table,
                        uint64_t pc, struct managed_routine *routine);

/** Reports the methods and locals of one physical frame. The caller fills the first part. */
struct managed_visit {
    struct truestack_walk *host;
    /** A truestack_kind, and the compiler that goes with it. */
    uint32_t kind;
    const char *compiler;
    /** Such as managed_is_in_scope(). */
    bool (*is_in_scope)(uint64_t bci, uint64_t start, uint64_t length);
    /** Gives the word at a location of the debug information. */
    bool (*read_location)(const void *context, uint32_t location, uint64_t *word);
    const void *context;

    /* Of the method that was reported last. */
    struct managed_method method;
    int32_t bci;
    char types[MANAGED_SLOT_LIMIT];
    uint64_t next_variable;
};

/** Whether a variable with this range of bytecodes has its name at `bci`. */
bool managed_is_in_scope(uint64_t bci, uint64_t start, uint64_t length);

/** `flags` is a set of truestack_frame_flag. */
bool managed_report_method(struct managed_visit *visit, uint64_t method, int32_t bci,
                           uint32_t flags);
/** Adds the name to `local`, and reports it. A method's locals must come in order of slot. */
bool managed_report_local(struct managed_visit *visit, struct truestack_local local);
/**
 * Reports all that the point at `offset` describes. Where there is no point it reports the bare
 * outermost method, with `flags`.
 */
bool managed_report_point(struct managed_visit *visit, const struct managed_routine *routine,
                          uint64_t offset, uint32_t flags);
