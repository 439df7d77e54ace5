/* Recognising an epilog, whose rest is played forward rather than undone. */
#pragma once

#include "tables/win64/undoing.h"

/**
 * On CFI_FOUND, `pc` is in an epilog and `undoing` has reached its return. On CFI_NO_FDE it is in
 * none, and `undoing` must be begun again.
 */
enum cfi_lookup win64_play_epilog(const struct win64_source *source, const struct win64_info *info,
                                  uint64_t pc, struct win64_undoing *undoing);
