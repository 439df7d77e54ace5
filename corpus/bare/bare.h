/* Shared by the programs without libc. Each returns 0 from main only if its result is right. */
#pragma once

/* Keeps a function whole and under its own name, so that scenarios can refer to it. */
#ifdef __clang__
#define SEPARATE __attribute__((noinline))
#else
#define SEPARATE __attribute__((noipa))
#endif

__attribute__((noreturn)) void exit_program(int status);

/** Returns `value`, which the optimiser can then neither predict nor drop. */
__attribute__((always_inline)) static inline long opaque(long value)
{
    __asm__ volatile("" : "+r"(value));
    return value;
}

/** Makes the optimiser keep the memory at `pointer`, and forget what it holds. */
__attribute__((always_inline)) static inline void escape(const void *pointer)
{
    __asm__ volatile("" : : "r"(pointer) : "memory");
}
