/* Shared by the programs that handle signals. */
#pragma once

/** Keeps a function whole and under its own name. */
#define SEPARATE __attribute__((weak))

/** Returns `value`, which the optimiser can then neither predict nor drop. */
__attribute__((always_inline)) static inline long opaque(long value)
{
    __asm__ volatile("" : "+r"(value));
    return value;
}
