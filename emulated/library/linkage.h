/* What a loader needs from a shared or relocatable ELF file, trusting nothing in it. */
#pragma once

#include "emulated/arch/arch.h"
#include "support/alloc.h"
#include "support/arena.h"
#include "support/error.h"

struct linkage_symbol {
    const char *name;
    uint64_t value;
    /** Of its entry, in the file. */
    uint64_t entry_offset;
    bool is_import;
    bool is_weak;
    bool is_local;
    bool is_absolute;
    /** Its value is that of a resolver, which returns the address. */
    bool is_indirect;
    bool is_thread_local;
    /** Only old programs get it: another symbol of its name is the default. */
    bool is_old_version;
    /** It is in the section called .text. */
    bool is_in_text;
};

struct linkage_relocation {
    /** An address in the file. */
    uint64_t place;
    int64_t addend;
    /** An index into the symbols, or SIZE_MAX. */
    size_t symbol;
    uint32_t type;
    /** It is of the form REL, so its place holds the addend. */
    bool lacks_addend;
};

struct linkage {
    const struct arch *arch;
    const uint8_t *file;
    size_t file_size;
    /** It must go through a linker first, and its relocations are left out. */
    bool is_object;
    /** The rest is then that of its first object. */
    bool is_archive;
    /** It is linked at a fixed address. */
    bool is_program;
    /** Of all its symbol tables. */
    VECTOR(struct linkage_symbol) symbols;
    VECTOR(struct linkage_relocation) relocations;
    /** Words that only need the load bias added, from a table in the packed form. */
    VECTOR(uint64_t) relative_places;
    /** The template of its thread-local variables, which lies within the file. */
    struct {
        uint64_t offset;
        uint64_t file_size;
        uint64_t size;
        uint64_t alignment;
    } tls;
};

/** Errors have `name` as their place. `file` must outlive it. Deinit `linkage` either way. */
bool linkage_parse(struct linkage *linkage, struct arena *arena, const char *name,
                   const uint8_t *file, size_t size, struct error *error);

/** The same for the file at `path`, which it reads into `arena`. It refuses a program. */
bool linkage_read(struct linkage *linkage, struct arena *arena, const char *path,
                  struct error *error);

void linkage_deinit(struct linkage *linkage);

/** The definition that a new program would get, or else the first local one. Or NULL. */
const struct linkage_symbol *linkage_definition(const struct linkage *linkage, const char *name);

bool linkage_imports(const struct linkage *linkage, const char *name);

static inline bool linkage_is_glibc(const struct linkage *linkage)
{
    return linkage_definition(linkage, "gnu_get_libc_version") != NULL;
}
