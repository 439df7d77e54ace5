/* Whether an entry, in a scenario's `known` or in a baseline, speaks of a finding. */
#pragma once

#include "harness/host/unwinder.h"
#include "harness/result/case_result.h"
#include "harness/scenario/scenario.h"

/** A plug-in, a command or a guest library goes by the name that it declares, wherever it is. */
const char *unwinder_identity(struct arena *arena, const struct unwinder *unwinder);

/** True if `name` is its label or its identity. */
bool unwinder_is_called(const struct unwinder *unwinder, const char *name);

/** The case that entries are held against. */
struct known_scope {
    const struct arch *arch;
    const struct unwinder *unwinder;
    /** Not in a baseline. A plug-in's bare name then stands for it with any options. */
    bool is_in_scenario;
};

/** The entry may account for this case's findings. */
bool known_applies(const struct known *known, struct known_scope scope);

/** Its finding must occur. An entry that names no unwinder is required of every reference. */
bool known_is_required(const struct known *known, struct known_scope scope);

/** The kind is the entry's, whatever the case and the function. */
bool known_describes(const struct known *known, struct finding_kind kind);

/**
 * For a finding in one of the entry's functions. A crash or a hang must be required, unless the
 * entry is for any function, and named by its verdict or its diagnosis; in a scenario, naming the
 * unwinder is enough.
 */
bool known_accounts_for(const struct known *known, struct known_scope scope,
                        struct finding_kind kind);
