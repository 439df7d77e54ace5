/*
 * The ELF file around a module's code. The file is the code's `text` itself, so whatever is added
 * to that between two calls here lands in the open section, at the address that the code reports.
 */
#pragma once

#include "emulated/synth/code.h"
#include "emulated/synth/placement.h"

enum {
    DEBUG_SECTION_COUNT = 5,
    /** Of the table formats besides DWARF, together. */
    TABLE_SECTION_LIMIT = 4,
};

enum section_kind {
    SECTION_NULL,
    SECTION_BUILD_ID,
    SECTION_TEXT,
    SECTION_GOT,
    SECTION_EXCEPTION_DATA,
    SECTION_EH_FRAME_HDR,
    SECTION_EH_FRAME,
    SECTION_DATA,
    SECTION_DEBUG,
    SECTION_SYMTAB,
    SECTION_STRTAB,
    SECTION_SHSTRTAB,
    SECTION_KIND_COUNT,
};

/** What the sections of one kind have in common. */
struct section_facts {
    const char *name;
    uint32_t type;
    uint32_t flags;
    uint32_t alignment;
    /** If not 0, the type of a program header that leads to it. */
    uint32_t segment_type;
};

/** A part of the file. Its address includes the load bias, as all addresses here do. */
struct elf_extent {
    size_t offset;
    size_t size;
    uint64_t address;
};

struct elf_section {
    const struct section_facts *facts;
    const char *name;
    struct elf_extent extent;
};

struct elf_segment {
    bool is_data;
    struct elf_extent extent;
};

struct elf_symbol {
    const char *name;
    uint64_t address;
    /** 0 for a label, which is local. Anything else is a global function. */
    uint64_t size;
    uint32_t section;
    /** It is global data instead. */
    bool is_object;
    /** That of the code there. Only a function's value has it. */
    uint64_t mode;
};

struct elf_writer {
    struct code *code;
    struct module_place place;
    struct elf_section sections[SECTION_KIND_COUNT + CODE_SEGMENT_LIMIT + DEBUG_SECTION_COUNT +
                                TABLE_SECTION_LIMIT];
    uint32_t section_count;
    struct elf_segment segments[CODE_SEGMENT_LIMIT + 1];
    size_t segment_count;
    VECTOR(struct elf_symbol) symbols;
};

/**
 * Begins a file in the empty `code`, and opens its first segment. `segment_count` counts those that
 * are loaded, and the sections that will have a `segment_type`.
 */
void elf_writer_init(struct elf_writer *writer, struct code *code, struct module_place place,
                     size_t segment_count);
void elf_writer_deinit(struct elf_writer *writer);

/** Opens another segment, whose address less its offset is greater than the last one's. */
void elf_begin_segment(struct elf_writer *writer, bool is_data);
/** `name` may be NULL for the kind's usual one. */
void elf_begin_section(struct elf_writer *writer, enum section_kind kind, const char *name);
/** For a kind that only one table format has. `facts` outlive the writer. */
void elf_begin_table_section(struct elf_writer *writer, const struct section_facts *facts);
void elf_end_section(struct elf_writer *writer);

static inline uint32_t elf_open_section(const struct elf_writer *writer)
{
    return writer->section_count - 1;
}

/** For code in the open section and the present mode. */
void elf_add_symbol(struct elf_writer *writer, const char *name, uint64_t address, uint64_t size);

/** Adds the symbols and headers. `entry` is 0 in a library. */
void elf_finish(struct elf_writer *writer, uint64_t entry);
/** Makes the build id from the contents, which must not change afterwards. */
void elf_seal(struct elf_writer *writer);
