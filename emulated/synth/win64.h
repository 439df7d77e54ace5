/* Which modules are PE files, and what Windows's conventions ask of their functions. */
#pragma once

#include "emulated/synth/plan.h"

#define PROBE_NAME "__chkstk"

/** Checks a program whose modules have been checked. */
bool win64_check(const struct program *program, struct error *error);

/**
 * Once the endings are chosen: gives frames their frame registers, owed saves and dialects.
 * `is_entered` is set for each function that a signal or hand-written code may enter.
 */
bool win64_plan(struct plan *plan, const bool *is_entered, struct arena *arena,
                struct error *error);

/** The architecture whose conventions a module follows. */
static inline const struct arch *plan_module_arch(const struct plan *plan, size_t module)
{
    return plan->win64_modules >> module & 1 ? plan->arch->win64 : plan->arch;
}
