/* AArch64's system instructions. Unicorn runs the guest as a kernel, and gives it the host's clock.
 */
#pragma once

#include "emulated/engine/engine.h"

/** True of a system or exception instruction that Unicorn must not simply run. */
bool aarch64_is_system(uint32_t word);

/** Does what Linux lets such an instruction do in a process. */
void aarch64_assist_system(struct engine *engine, uint32_t word);
