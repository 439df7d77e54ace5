/* From a program to an image: machine code and unwind tables in ELF modules. */
#pragma once

#include "emulated/image/image.h"
#include "emulated/synth/program.h"

enum {
    /** Keeps every call within the reach of one instruction. */
    CODE_SIZE_LIMIT = 1 << 27,
    STACK_SIZE_LIMIT = 1 << 30,
};

/**
 * Checks what no architecture could build: a missing or repeated function, a leaf that calls,
 * calls that never end. Errors are ERROR_INPUT, at the place the user wrote.
 */
bool program_check(const struct program *program, struct error *error);

/**
 * Builds a checked program, with its first module at `layout->module_base` unless it says
 * otherwise. The error is ERROR_UNSUPPORTED if only this architecture cannot build it. The image's
 * stack is larger than the layout's if the program needs that. Deinit `image` either way.
 */
bool synthesise(const struct program *program, const struct arch *arch, const struct layout *layout,
                struct image *image, struct error *error);

/** Bit i is set if module i is a PE file: it says so, or it has such a function. */
uint64_t win64_modules(const struct program *program);

/** Every tag that a synthesised function can carry, ending in NULL. */
const char *const *function_tags(void);
