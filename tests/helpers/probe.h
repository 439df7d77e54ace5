/* Scenarios that tests make up, and the plug-in that observes them: programs/probe_plugin.c. */
#pragma once

#include "helpers/report.h"

/** The `functions` of a scenario: those of random_functions(), and one called `handler`. */
const char *random_scenario(uint64_t seed);

/** Runs a scenario given as text. `options` go to `truestack run`. */
struct run run_text(const char *text, const char *options);

/** "-u PATH:OPTION". */
const char *probe(const char *option);

/** What the probe logs while it walks a scenario, which must pass. */
const char *probe_log(const char *text, const char *options);

/** Every walk of every case was exact, and there were some. */
void assert_every_walk_exact(struct run run);
