/*
 * A float in a 64-bit register has all ones above it, and one that lacks them counts as a NaN.
 * Unicorn knows neither rule, so we change its operands before it runs, and its result after.
 * It also takes a signalling NaN for the minimum or maximum, which should be the other operand.
 */
#pragma once

#include "emulated/engine/engine.h"

/** True if the instruction computes with floats or gives one, or is a minimum or maximum. */
bool riscv64_uses_floats(uint32_t word);

void riscv64_check_boxes(struct engine *engine, uint32_t word);
void riscv64_box_result(struct engine *engine, uint32_t word);
