/* One hand-written function, assembled but not yet linked. */
#pragma once

#include "emulated/synth/program.h"
#include "emulated/synth/relocation.h"
#include "support/arena.h"

enum {
    /** Of all its sections together, .bss included. */
    OBJECT_SIZE_LIMIT = 2 << 20,
    SECTION_ALIGNMENT_LIMIT = 4096,
};

enum section_role {
    ROLE_UNUSED,
    /** .text, which lies among the other functions. */
    ROLE_TEXT,
    /** Other code, which lies after them. */
    ROLE_FRAGMENT,
    ROLE_DATA,
    ROLE_FRAMES,
    /** What became of `.seh_*` directives. It is read, and not placed. */
    ROLE_SEH,
    /** So are .ARM.exidx and .ARM.extab, of which each code section may have its own. */
    ROLE_EHABI_INDEX,
    ROLE_EHABI_ENTRIES,
};

struct object_section {
    const char *name;
    enum section_role role;
    /** NULL for zeroes. */
    const uint8_t *bytes;
    size_t size;
    size_t alignment;
    /** That of its first instruction. */
    uint64_t mode;

    // Set when it is placed in a module.

    /** 0 if it has been left out. */
    uint64_t address;
    size_t file_offset;
    uint32_t output_section;
};

struct object_symbol {
    const char *name;
    /** NULL if it is absolute or undefined. */
    const struct object_section *section;
    uint64_t value;
    bool is_undefined;
    /** The user named this place, so it becomes a symbol of the module. */
    bool is_label;
    /** Its name, such as "$x", only marks the start of code or data. */
    bool is_mark;
    /** That of the code there. A pointer to it has that only if it is typed as a function. */
    uint64_t mode;
    bool is_function;
};

struct object_relocation {
    const struct object_section *section;
    size_t offset;
    const struct relocation_kind *kind;
    const struct object_symbol *symbol;
    int64_t addend;
    /** The address of the stub that it goes through, or 0. */
    uint64_t stub;
};

struct object {
    /** NULL for a function that is synthesised. */
    const struct variant *source;
    struct object_section *sections;
    size_t section_count;
    struct object_section *text;
    const struct object_symbol *symbols;
    size_t symbol_count;
    struct object_relocation *relocations;
    size_t relocation_count;
};

/** Reads what an assembler made of `object->source`. `mode` is that of code with no mark. */
bool object_read(struct object *object, uint8_t *file, size_t size, const struct arch *arch,
                 uint64_t mode, struct arena *arena, struct error *error);
