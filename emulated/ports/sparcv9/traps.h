/* The traps of a SPARC: those that Linux or an MMU would deal with unseen, and the rest. */
#pragma once

#include "emulated/engine/engine.h"

/** See engine_port.explain_trap. */
void sparc_explain_trap(struct engine *engine);
