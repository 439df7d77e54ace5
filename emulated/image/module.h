/* One program or library, at its place in the guest. Addresses include the load bias. */
#pragma once

#include "emulated/arch/arch.h"
#include "support/arena.h"
#include "support/error.h"

enum access {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_EXECUTE = 4,
};

/** From a program header's p_flags. */
unsigned access_of_elf_flags(uint32_t flags);

enum {
    MODULE_FILE_LIMIT = 1 << 30
};

struct segment {
    uint64_t address;
    uint64_t memory_size;
    uint64_t file_offset;
    uint64_t file_size;
    /** A set of enum access. */
    unsigned access;
};

struct section {
    const char *name;
    /** 0 if it is not loaded. */
    uint64_t address;
    uint64_t size;
    /** Uncompressed. NULL if it has no contents. */
    const uint8_t *bytes;
    bool is_code;
    /** The file has it compressed with zstd, which not every unwinder reads. */
    bool is_zstd;
};

struct symbol {
    const char *name;
    uint64_t address;
    uint64_t size;
    bool is_function;
};

struct module {
    const char *name;
    /** The path by which the guest opened it, or NULL if it did not. */
    const char *guest_path;
    const struct arch *arch;
    const struct container *container;
    const struct convention *convention;
    const uint8_t *file;
    size_t file_size;
    /** If set, it is loaded in place of `file`, of which it is a copy with relocations applied. */
    const uint8_t *relocated;
    uint64_t load_bias;
    uint64_t start;
    uint64_t end;
    uint64_t entry;
    /** Where the program headers are loaded, or 0. */
    uint64_t headers_address;
    size_t header_count;
    /** Generated code: unwinders are not told of it, and only reports use its symbols. */
    bool is_anonymous;
    /** It is anonymous, but unwinders can find its tables. */
    bool is_registered;
    /** If that is DWARF, the address of its entry in the guest's list of generated code; else 0. */
    uint64_t jit_entry;
    /** It is absent until the guest maps it, or asks for it with SYSCALL_NUMBER_LOAD_MODULE. */
    bool starts_unloaded;
    /** Without them, its code is not told apart from the data in the same segment. */
    bool has_section_headers;
    /** It has PT_INTERP, which is then what it `needs`. */
    bool has_interpreter;
    /** The first library or interpreter that it needs, or NULL if it is static. */
    const char *needs;
    const uint8_t *build_id;
    size_t build_id_size;
    /** Where its RUNTIME_FUNCTION entries are loaded. Their offsets count from `start`. */
    uint64_t function_table;
    size_t function_table_count;
    const struct segment *segments;
    size_t segment_count;
    /** Also those that its program headers imply, and its debug file's .debug_frame. */
    const struct section *sections;
    size_t section_count;
    /** The absolute path of the separate file that its .debug_frame is from, or NULL. */
    const char *debug_path;
    /** In order of name. */
    const struct symbol *symbols;
    size_t symbol_count;
    /** In order of address, one for each address: of several names, the most public. */
    const struct symbol *functions;
    size_t function_count;
    /** In order, code pointers from each of which the code is in that pointer's mode. */
    const uint64_t *mode_marks;
    size_t mode_mark_count;
};

/** A kind of file that holds a module. */
struct container {
    /** It is given the first 64 bytes, or all that there are. */
    bool (*recognises)(const void *start, size_t size);
    /**
     * Reads a linked file, which must outlive the module. Errors have `name` as their place. A
     * position-independent ELF file gets `place` as its load bias. A PE file is put there, or if
     * that is 0, where it prefers.
     */
    bool (*read)(struct module *module, struct arena *arena, const char *name, const uint8_t *file,
                 size_t file_size, uint64_t place, struct error *error);
};

extern const struct container elf_container;
extern const struct container pe_container;

/** NULL if the file is no program or library. */
const struct container *container_of_file(const void *start, size_t size);

/** By its header alone. NULL unless it is an ELF file of an architecture that we run. */
const struct arch *arch_of_elf_file(const uint8_t *file, size_t file_size);

/** elf_container's `read`. */
bool module_read_elf(struct module *module, struct arena *arena, const char *name,
                     const uint8_t *file, size_t file_size, uint64_t pie_bias, struct error *error);

/** The same for a module of a real process. It will not be run, so it may lie at any address. */
bool module_read_dumped_elf(struct module *module, struct arena *arena, const char *name,
                            const uint8_t *file, size_t file_size, uint64_t pie_bias,
                            struct error *error);

/** For the readers: sorts `symbols`, which the module keeps, and picks out its functions. */
void module_index_symbols(struct module *module, struct arena *arena, struct symbol *symbols,
                          size_t count);

static inline bool module_has_function_table(const struct module *module)
{
    return module->container == &pe_container && (!module->is_anonymous || module->is_registered);
}

static inline bool module_file_has(const struct module *module, uint64_t offset, uint64_t size)
{
    return offset <= module->file_size && size <= module->file_size - offset;
}

/** Where the file has the `size` bytes that are loaded at `address`, or UINT64_MAX. */
uint64_t module_file_offset(const struct module *module, uint64_t address, uint64_t size);

void module_add_section(struct module *module, struct arena *arena, struct section section);
const struct section *module_section(const struct module *module, const char *name);

/** The first of the `*count` adjacent symbols with that name, or NULL. */
const struct symbol *module_symbols(const struct module *module, const char *name, size_t *count);

/** `pc` with the mode that the module's symbols give it: what a call of it needs. */
uint64_t module_pointer_to(const struct module *module, uint64_t pc);

/** The function that contains `address`, or NULL. One with no size contains only its start. */
const struct symbol *module_function_at(const struct module *module, uint64_t address);
