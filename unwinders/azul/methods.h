/* The reference's steps from one frame to its methods and their locals. */
#pragma once

#include "azul/walker.h"

/** By the processor's numbering. */
extern const uint8_t azul_dwarf_numbers[AZUL_REGISTER_COUNT];

/** Reports the methods and locals of the frame that the cursor is at. */
bool azul_report_methods(const struct azul_cursor *cursor);
bool azul_report_tagged(struct managed_visit *visit, struct truestack_local local, bool is_wide);
bool azul_read_location(const void *context, uint32_t location, uint64_t *word);
