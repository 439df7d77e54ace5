/* Turns what a scenario and the command line say about starting a program into a launch. */
#pragma once

#include "emulated/linux/launch.h"
#include "harness/run/settings.h"
#include "support/file_view.h"

struct launcher {
    struct launch launch;

    /* Private. */
    struct arena arena;
    struct file_view agent;
    int output;
    /** How much of the guest's output has been written, by this process or by its first pass. */
    uint64_t *written;
};

/** It must not move afterwards. Deinit it either way. */
bool launcher_init(struct launcher *launcher, const struct scenario *scenario,
                   const struct arch *arch, const struct settings *settings, struct error *error);
void launcher_deinit(struct launcher *launcher);

/** Its libjvm is loaded only later, so this goes by the name of the program. */
bool scenario_runs_java(const struct scenario *scenario);

/** The one that puts an agent into a JVM, which changes the run for all the others; or NULL. */
const struct unwinder *unwinder_with_agent(const struct scenario *scenario,
                                           const struct settings *settings);

/** Fails with ERROR_UNSUPPORTED if the unwinder needs an agent, and the program takes none. */
bool launcher_suits(const struct launcher *launcher, const struct unwinder *unwinder,
                    struct error *error);
