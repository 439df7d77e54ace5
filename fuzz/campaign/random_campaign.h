/* A fuzzing run that nothing steers. */
#pragma once

#include "fuzz/campaign/campaign.h"

/** Fuzzes with seeded random bytes. The same seed and number of runs give the same files. */
bool random_campaign(const struct campaign *campaign, struct findings_folder *folder,
                     struct error *error);
