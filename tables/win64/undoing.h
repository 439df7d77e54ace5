/* A frame being taken down on paper: where the stack pointer has got to, and what lay where. */
#pragma once

#include "tables/win64/info.h"

/** A register of the frame, by DWARF number, plus an offset. */
struct win64_place {
    uint16_t base;
    int64_t offset;
};

struct win64_undoing {
    struct win64_place sp;
    /** The registers that have been found, and where. */
    struct unwind_set found;
    struct win64_place slots[UNWIND_REGISTER_LIMIT];
    /** `sp` points at a machine frame's rip, not at a return address. */
    bool is_at_machine_frame;
    /** It has been asked something that no real prolog or epilog does. */
    bool is_faulty;
};

void win64_undoing_init(struct win64_undoing *undoing);

/* In these, registers have the processor's numbers. */
struct win64_place win64_place_of(struct win64_undoing *undoing, uint8_t reg, int64_t offset);
void win64_pop(struct win64_undoing *undoing, uint8_t reg);
/** `base` is what the offsets of saves count from. */
void win64_undo(struct win64_undoing *undoing, const struct win64_info *info,
                struct win64_code code, struct win64_place base);

/** Ends with the return, and states the whole as rules. */
void win64_undoing_finish(struct win64_undoing *undoing, struct win64_row *row);
