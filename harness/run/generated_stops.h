/* Stops by the names of a live runtime's methods, and of the code that it generates. */
#pragma once

#include "emulated/truth/recorder.h"
#include "harness/scenario/stop.h"

/** Set the first two members, and zero the rest. */
struct generated_stop {
    const struct stop_point *point;
    /** If not, it is every instruction that has the name. */
    bool is_one_instruction;

    const struct symbol *last_code;
    bool names_last_code;
    const char *last_method;
    bool names_last_method;
    /** How often the method has been entered. */
    uint64_t entries;
};

/** Call once for each instruction of the run, chosen or not, before generated_stop_meets(). */
void generated_stop_count(struct generated_stop *stop, const struct moment *moment);

/** A method's one instruction is the first of an activation. */
bool generated_stop_meets(struct generated_stop *stop, const struct moment *moment);
