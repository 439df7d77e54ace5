/* Descriptions of stack words, printed and checked as HotSpot's FrameValues does it. */
#pragma once

#include "emulated/truth/snapshot.h"
#include "support/text.h"

enum {
    /** The owner of a label, which claims nothing. */
    NO_OWNER = -1
};

/** Priorities. At one address, the higher comes first. */
enum {
    ORDINARY,
    BOUNDARY,
    TITLE,
};

struct frame_value {
    uint64_t address;
    int owner;
    int priority;
    size_t serial;
    const char *text;
};

/** Zero is a valid empty one. */
struct frame_values {
    VECTOR(struct frame_value) values;
    struct arena texts;
};

void frame_values_deinit(struct frame_values *values);

__attribute__((format(printf, 5, 6))) void frame_values_add(struct frame_values *values, int owner,
                                                            uint64_t address, int priority,
                                                            const char *format, ...);

/** Prints every word from the highest record to the lowest, within `low` and `high`. */
void frame_values_print(struct frame_values *values, struct text *text,
                        const struct snapshot *snapshot, uint64_t low, uint64_t high);

/** Prints each word that two frames claim. Returns true if there is none. */
bool frame_values_validate(struct frame_values *values, struct text *text,
                           const struct snapshot *snapshot);
