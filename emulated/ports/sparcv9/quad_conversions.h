/* Unicorn leaves a NaN signalling when it converts it to or from quadruple precision. */
#pragma once

#include "emulated/ports/sparcv9/unicorn_state.h"

bool sparc_converts_quad(uint32_t word);

/** Call after such an instruction. */
void sparc_quiet_converted_nan(struct unicorn_sparc *cpu, uint32_t word);
