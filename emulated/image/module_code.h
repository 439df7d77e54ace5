/* A module's instructions, read from its file without running them. */
#pragma once

#include "emulated/arch/instruction.h"
#include "emulated/image/image.h"

struct code_range {
    uint64_t start;
    uint64_t end;
};

static inline bool code_range_has(struct code_range range, uint64_t address)
{
    return address >= range.start && address < range.end;
}

/** NULL if the address is in no section of code. */
const struct section *module_code_section_at(const struct module *module, uint64_t address);

/** `section` may be NULL. */
bool section_is_plt(const struct section *section);

/** One instruction in a module's file. */
struct file_instruction {
    /** Its `size` is 0 if the file has no code there. */
    struct instruction decoded;
    /** Of a direct call, jump or branch; else 0. */
    uint64_t target;
};
struct file_instruction module_instruction_at(const struct module *module, uint64_t pc);

/** From `start` to the first jump or return that no branch passes. It is for short functions. */
struct code_range module_code_from(const struct module *module, uint64_t start);

/** The mode of the code at image_symbol(), or 0 if there is no such symbol. */
uint64_t image_mode_of(const struct image *image, const char *name);
