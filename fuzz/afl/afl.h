/* A fuzzing run that AFL++ steers by the coverage of the unwinder under test. */
#pragma once

#include "fuzz/campaign/campaign.h"

/**
 * Runs one afl-fuzz for each job, with their state in the subfolder "afl" of `folder`, and carries
 * on from any state that is there. None of them is left when it returns.
 */
bool afl_campaign(const struct campaign *campaign, struct findings_folder *folder,
                  struct error *error);
