/* A choice of stops, as written in `stop:` or after --stop. */
#pragma once

#include "harness/scenario/value.h"
#include "support/arena.h"
#include "support/error.h"

#include <stdint.h>

enum stop_kind {
    STOP_EVERY,
    STOP_CALLS,
    /** The instruction that faults, or the address with no code that is jumped to. */
    STOP_FAULT,
    /** `f`, `f.body` or `f.LABEL`. */
    STOP_NAME,
    /* These two are read as a STOP_NAME. They may be a function's, which only an image tells. */
    STOP_FIRST,
    STOP_NEW,
    /** One instruction: `f+0x4`, `f+0x4@3`, `f@3`, `0x401004` or `0x401004@3`. */
    STOP_POINT,
    /** `POINT..POINT`: every instruction that runs from one visit to the other. */
    STOP_RANGE,
};

struct stop_point {
    /** NULL if `offset` is an address. */
    const char *name;
    uint64_t offset;
    /** From 1. 0 means every visit or, in a range, the first that qualifies. */
    uint64_t visit;
};

struct stop_spec {
    enum stop_kind kind;
    /** As the user wrote it. */
    const char *text;
    struct place place;
    /** STOP_NAME uses only `first.name`, and only STOP_RANGE uses `last`. */
    struct stop_point first;
    struct stop_point last;
};

bool stop_spec_parse(struct stop_spec *spec, struct arena *arena, const char *text,
                     struct place place, struct error *error);

/** Reads one stop or a list. */
bool read_stops(struct reader *reader, const struct node *value, const struct stop_spec **stops,
                size_t *count);
