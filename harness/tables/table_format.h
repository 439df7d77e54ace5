/* A format of unwind tables, as the judge reads it. A module may have tables in several. */
#pragma once

#include "emulated/truth/snapshot.h"
#include "tables/win64/rows.h"
#include "truestack.h"

#include <elf.h>

enum {
    TABLE_FORMAT_LIMIT = 8
};

/** The `reads` of an unwinder that reads them all. */
#define ALL_TABLES (~(uint32_t)TRUESTACK_READS_DEBUG_INFO)
/** The formats that an ELF module may have beside DWARF or in its place: all the later flags. */
#define RIVAL_TABLES (~((uint32_t)TRUESTACK_READS_SFRAME - 1))

struct table_query {
    /** Exact if `interrupted`, else a resume address. */
    uint64_t pc;
    bool interrupted;
    /** The guest's, for tables that are read from there. NULL to read the module's file. */
    const struct unwind_memory *memory;
};

/** What a lookup gives. `row` may point into it, so it must not be copied. */
struct table_row {
    /** The format that answered. NULL after CFI_NO_FDE. */
    const struct table_format *format;
    void *table;
    /** After CFI_FOUND. Every format restates its entries as DWARF's rules. */
    const struct cfi_row *row;
    /** After CFI_WRONG_INDEX, what is wrong with it. */
    const char *index_fault;
    struct win64_row storage;
};

struct table_format {
    /** For reports: the section that a search for a pc goes through. */
    const char *index_name;
    /** The kind of file that may have it. */
    const struct container *container;
    /** It gives a caller's pc, sp and fp, and has no way to give another register. */
    bool restores_only_fp;
    /** Its own platform looks up a return address as it is, so it must hold there too. */
    bool must_hold_at_return_address;
    /** The truestack_metadata that an unwinder must declare to be held to the module's table. */
    uint32_t (*needs)(const struct module *module);
    /** Gives the `table` that the others take, or NULL if it has none. `abi` outlives it. */
    void *(*open)(const struct module *module, const struct unwind_abi *abi);
    /** May be NULL. */
    void (*close)(void *table);
    enum cfi_lookup (*find_row)(void *table, struct table_query query, struct table_row *found);
    /** Gives the range of the entry that covers `pc`. Returns false if none does. */
    bool (*find_range)(void *table, uint64_t pc, struct cfi_range *range);
    /**
     * For a format that describes no prologue or epilogue; else NULL. Says whether the interrupted
     * `frame`, for which it gave `row`, is in its function's body. That must not depend on whether
     * the row is right.
     */
    bool (*is_in_body)(void *table, const struct snapshot *snapshot, const struct true_frame *frame,
                       const struct cfi_row *row);
};

/** Whether the row that was found for a frame is meant to hold there. */
static inline bool table_row_holds(const struct table_row *found, const struct snapshot *snapshot,
                                   const struct true_frame *frame)
{
    return !frame->interrupted || !found->format->is_in_body ||
           found->format->is_in_body(found->table, snapshot, frame, found->row);
}

/** False if table_row_holds() is always true. */
static inline bool may_hold_only_in_bodies(uint32_t reads, const struct arch *arch)
{
    return reads & TRUESTACK_READS_EHABI && arch->elf_machine == EM_ARM;
}

/** Empty if the module has no such section, or not its contents. */
static inline struct cfi_section table_section(const struct module *module, const char *name)
{
    const struct section *section = module_section(module, name);
    return section ? (struct cfi_section){section->bytes, section->bytes ? section->size : 0,
                                          section->address}
                   : (struct cfi_section){0};
}

extern const struct table_format eh_frame_format;
extern const struct table_format debug_frame_format;
extern const struct table_format win64_format;
extern const struct table_format sframe_format;
extern const struct table_format ehabi_format;
