/* The afl-fuzz processes of one campaign. */
#pragma once

#include "fuzz/campaign/campaign.h"

#include <sys/types.h>

struct afl_fleet {
    const struct campaign *campaign;
    struct arena arena;
    const char *fuzzer;
    const char *target;
    const char *mutator;
    /** The plug-in that the target loads, with its options. */
    const char *unwinder;
    const char *state_path;
    /** One for each job that was started; 0 once it has ended. */
    VECTOR(pid_t) pids;
};

/** Finds afl-fuzz, the target and a built-in unwinder's twin. Deinit `fleet` either way. */
bool afl_fleet_init(struct afl_fleet *fleet, const struct campaign *campaign, struct error *error);
void afl_fleet_deinit(struct afl_fleet *fleet);

void afl_fleet_start(struct afl_fleet *fleet, const char *state_path);

/** Fails, with afl-fuzz's own reason, if one of them has ended. */
bool afl_fleet_check(struct afl_fleet *fleet, struct error *error);

/** Lets them save their state, and waits for them. */
void afl_fleet_stop(struct afl_fleet *fleet);
