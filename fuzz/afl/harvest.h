/* Turns the inputs that AFL++ and its targets save into findings. */
#pragma once

#include "fuzz/afl/input.h"
#include "fuzz/afl/state.h"

/** Fill the first three members, and zero the rest. */
struct afl_harvest {
    const struct afl_decoder *decoder;
    const struct afl_state *state;
    struct findings_folder *folder;

    /* Private. */
    struct arena arena;
    VECTOR(struct saved_input) inputs;
    size_t examined;
    /** Not by name: when afl-fuzz resumes, it renames the folders of crashes and hangs. */
    struct map files;
    struct map signatures;
    /** How many deaths of each kind there have been. */
    struct map deaths;
};

void afl_harvest_deinit(struct afl_harvest *harvest);

/** A lead that no longer shows its wrong answer would keep the targets quiet about the next. */
void afl_harvest_drop_stale_leads(struct afl_harvest *harvest);

/** Takes in the files that are new. If `are_old` they may be of a fault that is mended by now. */
void afl_harvest_look(struct afl_harvest *harvest, bool are_old);

static inline bool afl_harvest_has_work(const struct afl_harvest *harvest)
{
    return harvest->examined < harvest->inputs.count;
}

/** Examines one input, and adds what it shows to the folder. */
bool afl_harvest_next(struct afl_harvest *harvest, struct error *error);
