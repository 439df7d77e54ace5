/* Where a program's modules and named stacks go. */
#pragma once

#include "emulated/image/image.h"
#include "emulated/synth/program.h"

enum {
    /** Between a module's segments: a multiple of every page size, and well within the reach of a
     * conditional branch. */
    SEGMENT_GAP = 0x10000,
};

/** A program's module count, with the first, which needs no description. */
static inline size_t module_count(const struct program *program)
{
    return program->module_count ? program->module_count : 1;
}

const struct module_description *module_description(const struct program *program, size_t index);

/** Checks the modules, the stacks, and every use of their names. */
bool placement_check(const struct program *program, struct error *error);

/* For the names in a checked program. No name means the first module. */
size_t module_index(const struct program *program, const struct name *name);
size_t stack_index(const struct program *program, const struct name *name);

struct module_place {
    /** The address of its first byte, less the bias. */
    uint64_t base;
    uint64_t bias;
    bool is_position_independent;
    /** A PE file: its sections begin on pages, at the same offsets in the file and in memory. */
    bool is_win64;
};

struct module_place place_module(const struct program *program, const struct arch *arch,
                                 size_t index, const struct layout *layout);

/** Where the copy of a registered module's file goes. */
uint64_t place_jit_entry(const struct arch *arch, size_t index);

/** Fills `image->stacks`, around the first stack of `image->layout`. */
void place_stacks(struct image *image, const struct program *program);

/** Checks that the architecture has addresses for a module whose file has `size` bytes. */
bool placement_check_room(const struct arch *arch, const struct program *program, size_t index,
                          struct module_place place, size_t size, struct error *error);

/** Checks that the built modules and the stacks fit, and that none that start loaded overlap. */
bool placement_check_image(const struct image *image, const struct program *program,
                           struct error *error);
