/* Which x86_64 instructions Unicorn may run as they are, and what becomes of the others. */
#pragma once

#include "emulated/engine/port.h"

struct cs_insn;

/** Sets the instruction's `assist`, `refusal`, `repeats` and `may_spoil_flags`. */
void x86_64_choose_assist(const struct cs_insn *decoded, struct instruction *instruction);

/** Why code that starts with these bytes is refused, though Capstone may not know it; or NULL. */
const char *x86_64_refusal_by_prefix(const uint8_t *code, size_t size);

void x86_64_assist(struct engine *engine, const struct instruction *instruction);
void x86_64_complete(struct engine *engine, const struct instruction *instruction);
