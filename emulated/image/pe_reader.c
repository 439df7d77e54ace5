/* Reads a linked PE file into a module, trusting nothing in it. */
#include "emulated/image/foreign_file.h"
#include "emulated/image/module.h"
#include "emulated/image/pe.h"
#include "support/order.h"

#include <stdlib.h>
#include <string.h>

enum {
    /** As many as Windows loads. */
    SECTION_LIMIT = 96,
    ADDRESS_BITS = 40,
    NAME_LIMIT = 4096,
};

struct reader {
    struct module *module;
    struct arena *arena;
    struct place place;
    struct error *error;
    struct pe_header header;
    uint64_t sections_offset;
};

static bool damaged(const struct reader *reader, const char *part)
{
    return FAIL_AT(reader->error, reader->place,
                   "truncated or damaged PE file: cannot read its %s (the file has %zu bytes)",
                   part, reader->module->file_size);
}

static bool read_file(const struct reader *reader, uint64_t offset, void *buffer, size_t size)
{
    return module_file_has(reader->module, offset, size) &&
           memcpy(buffer, reader->module->file + offset, size);
}

static uint64_t file_offset_of(const struct reader *reader, uint32_t address, uint64_t size)
{
    return module_file_offset(reader->module, reader->module->start + address, size);
}

static bool read_loaded(const struct reader *reader, uint32_t address, void *buffer, size_t size)
{
    return read_file(reader, file_offset_of(reader, address, size), buffer, size);
}

/** The string lies in the file itself. "" if there is none. */
static const char *string_at(const struct reader *reader, uint64_t offset)
{
    if (!module_file_has(reader->module, offset, 1))
        return "";
    const char *text = (const char *)reader->module->file + offset;
    size_t room = reader->module->file_size - offset;
    return memchr(text, '\0', room < NAME_LIMIT ? room : NAME_LIMIT) ? text : "";
}

/** Long names lie in a table after the symbols. */
static const char *long_name(const struct reader *reader, uint64_t offset)
{
    return string_at(reader, reader->header.symbols_offset +
                                 reader->header.symbol_count * sizeof(struct pe_symbol) + offset);
}

static bool read_header(struct reader *reader, uint64_t address)
{
    struct module *module = reader->module;
    struct pe_header *header = &reader->header;
    uint32_t offset = 0;
    if (!read_file(reader, PE_SIGNATURE_POINTER, &offset, sizeof offset) ||
        !read_file(reader, offset, header, offsetof(struct pe_header, directories)) ||
        memcmp(header->signature, PE_SIGNATURE, sizeof PE_SIGNATURE) != 0)
        return damaged(reader, "header");
    module->arch = arch_by_pe_machine(header->machine);
    if (!module->arch || header->magic != PE_MAGIC_64)
        return FAIL_AT(reader->error, reader->place,
                       "a PE file for an unsupported architecture (%s); only x64 is read",
                       pe_machine_text(header->machine).text);
    size_t count =
        header->directory_count < PE_DIRECTORY_COUNT ? header->directory_count : PE_DIRECTORY_COUNT;
    if (!read_file(reader, offset + offsetof(struct pe_header, directories), header->directories,
                   count * sizeof(struct pe_directory)))
        return damaged(reader, "header");
    reader->sections_offset = offset + offsetof(struct pe_header, magic) + header->optional_size;

    module->start = address ? address : header->image_base;
    module->load_bias = module->start - header->image_base;
    if (module->start >> ADDRESS_BITS || (module->start + header->image_size) >> ADDRESS_BITS ||
        !module->start || module->start % module->arch->page_size)
        return FAIL_AT(reader->error, reader->place,
                       "its base of 0x%lx is not a page above 0 and below the limit of 2^%d",
                       module->start, ADDRESS_BITS);
    bool is_library = header->characteristics & PE_FILE_DLL;
    module->entry = header->entry && !is_library ? module->start + header->entry : 0;
    return true;
}

static bool add_segment(const struct reader *reader, struct segment *segments,
                        struct segment segment)
{
    struct module *module = reader->module;
    if (segment.address < module->end ||
        segment.address + segment.memory_size > module->start + reader->header.image_size ||
        !module_file_has(reader->module, segment.file_offset, segment.file_size))
        return damaged(reader, "sections");
    module->end = segment.address + segment.memory_size;
    segments[module->segment_count++] = segment;
    return true;
}

static struct segment segment_of(const struct reader *reader, const struct pe_section *section)
{
    uint32_t rights = section->characteristics >> PE_SECTION_ACCESS_SHIFT;
    uint32_t size = section->memory_size ? section->memory_size : section->file_size;
    return (struct segment){
        .address = reader->module->start + section->address,
        .memory_size = size,
        .file_offset = section->file_size ? section->file_offset : 0,
        // The file's part is rounded up to its alignment.
        .file_size = section->file_size < size ? section->file_size : size,
        .access = (rights & PE_SECTION_READ ? ACCESS_READ : 0U) |
                  (rights & PE_SECTION_WRITE ? ACCESS_WRITE : 0U) |
                  (rights & PE_SECTION_EXECUTE ? ACCESS_EXECUTE : 0U),
    };
}

static bool read_sections(const struct reader *reader)
{
    struct module *module = reader->module;
    size_t count = reader->header.section_count;
    if (count > SECTION_LIMIT)
        return FAIL_AT(reader->error, reader->place, "more than %d sections", SECTION_LIMIT);
    struct section *sections = arena_allocate(reader->arena, count, sizeof *sections);
    struct segment *segments = arena_allocate(reader->arena, count + 1, sizeof *segments);
    module->sections = sections;
    module->has_section_headers = true;
    module->segments = segments;
    uint32_t size = reader->header.headers_size;
    if (size == 0)
        return damaged(reader, "header");
    if (!add_segment(reader, segments, (struct segment){module->start, size, 0, size, ACCESS_READ}))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct pe_section header;
        if (!read_file(reader, reader->sections_offset + i * sizeof header, &header, sizeof header))
            return damaged(reader, "section headers");
        struct segment segment = segment_of(reader, &header);
        if (segment.memory_size && !add_segment(reader, segments, segment))
            return false;
        const char *name = arena_copy(reader->arena, header.name, sizeof header.name);
        sections[module->section_count++] = (struct section){
            .name = *name == '/' ? long_name(reader, strtoul(name + 1, NULL, 10)) : name,
            .address = segment.address,
            .size = segment.file_size ? segment.file_size : segment.memory_size,
            .bytes = segment.file_size ? module->file + segment.file_offset : NULL,
            .is_code = segment.access & ACCESS_EXECUTE,
        };
    }
    return true;
}

static bool read_directories(const struct reader *reader)
{
    struct module *module = reader->module;
    const struct pe_directory *directories = reader->header.directories;
    struct pe_directory table = directories[PE_DIRECTORY_EXCEPTION];
    if (table.size && file_offset_of(reader, table.address, table.size) == UINT64_MAX)
        return damaged(reader, "function table");
    module->function_table = module->start + table.address;
    module->function_table_count = table.size / sizeof(struct pe_function);

    struct pe_import import;
    if (directories[PE_DIRECTORY_IMPORT].size &&
        read_loaded(reader, directories[PE_DIRECTORY_IMPORT].address, &import, sizeof import) &&
        import.name)
        module->needs = string_at(reader, file_offset_of(reader, import.name, 1));

    struct pe_debug debug;
    struct pe_codeview record;
    if (directories[PE_DIRECTORY_DEBUG].size &&
        read_loaded(reader, directories[PE_DIRECTORY_DEBUG].address, &debug, sizeof debug) &&
        debug.type == PE_DEBUG_CODEVIEW &&
        read_file(reader, debug.file_offset, &record, sizeof record) &&
        memcmp(record.magic, PE_CODEVIEW_MAGIC, sizeof record.magic) == 0) {
        module->build_id = arena_copy(reader->arena, record.guid, sizeof record.guid);
        module->build_id_size = sizeof record.guid;
    }
    return true;
}

/** Returns false for a symbol that names no place in the module. */
static bool convert_symbol(const struct reader *reader, uint64_t offset, struct pe_symbol entry,
                           struct symbol *symbol)
{
    const struct module *module = reader->module;
    if (entry.section <= 0 || (size_t)entry.section > module->section_count)
        return false;
    const struct section *section = &module->sections[entry.section - 1];
    const char *name = entry.name.words[0]
                           ? arena_copy(reader->arena, entry.name.text, sizeof entry.name.text)
                           : long_name(reader, entry.name.words[1]);
    struct pe_function_definition definition = {0};
    if (entry.type == PE_TYPE_FUNCTION && entry.auxiliary_count)
        read_file(reader, offset + sizeof entry, &definition, sizeof definition);
    // Hand-written assembly often leaves out the type.
    bool is_function = section->is_code && entry.value < section->size &&
                       (entry.type == PE_TYPE_FUNCTION || entry.storage_class == PE_CLASS_EXTERNAL);
    *symbol = (struct symbol){name, section->address + entry.value, definition.size, is_function};
    return *name && *name != '.' && *name != '$';
}

/** The addresses that no function runs past, in order: where others begin and sections end. */
static uint64_t *list_bounds(const struct reader *reader, const struct symbol *symbols,
                             size_t symbol_count, size_t *count)
{
    const struct module *module = reader->module;
    uint64_t *bounds = arena_allocate(
        reader->arena, symbol_count + module->section_count + module->function_table_count,
        sizeof *bounds);
    for (size_t i = 0; i < symbol_count; i++)
        if (symbols[i].is_function)
            bounds[(*count)++] = symbols[i].address;
    for (size_t i = 0; i < module->section_count; i++)
        bounds[(*count)++] = module->sections[i].address + module->sections[i].size;
    uint32_t table = reader->header.directories[PE_DIRECTORY_EXCEPTION].address;
    for (size_t i = 0; i < module->function_table_count; i++) {
        struct pe_function entry;
        uint8_t flags = 0;
        if (read_loaded(reader, table + (uint32_t)(i * sizeof entry), &entry, sizeof entry) &&
            read_loaded(reader, entry.info, &flags, 1) && !(flags & PE_UNWIND_CHAININFO))
            bounds[(*count)++] = module->start + entry.begin;
    }
    qsort(bounds, *count, sizeof *bounds, lowest_first);
    return bounds;
}

/** Linkers give no sizes. */
static void supply_sizes(const struct reader *reader, struct symbol *symbols, size_t symbol_count)
{
    size_t count = 0;
    const uint64_t *bounds = list_bounds(reader, symbols, symbol_count, &count);
    for (struct symbol *symbol = symbols; symbol < symbols + symbol_count; symbol++) {
        if (!symbol->is_function || symbol->size)
            continue;
        size_t low = 0;
        for (size_t high = count - 1; low < high;) {
            size_t middle = low + (high - low) / 2;
            if (bounds[middle] <= symbol->address)
                low = middle + 1;
            else
                high = middle;
        }
        symbol->size = bounds[low] - symbol->address;
    }
}

static bool read_symbols(const struct reader *reader)
{
    const struct pe_header *header = &reader->header;
    struct pe_symbol entry;
    if (!header->symbols_offset || !header->symbol_count)
        return true;
    if (!module_file_has(reader->module, header->symbols_offset,
                         header->symbol_count * sizeof entry))
        return damaged(reader, "symbols");
    struct symbol *symbols = arena_allocate(reader->arena, header->symbol_count, sizeof *symbols);
    size_t count = 0;
    for (uint64_t i = 0; i < header->symbol_count; i += 1U + entry.auxiliary_count) {
        uint64_t offset = header->symbols_offset + i * sizeof entry;
        memcpy(&entry, reader->module->file + offset, sizeof entry);
        count += convert_symbol(reader, offset, entry, &symbols[count]);
    }
    supply_sizes(reader, symbols, count);
    module_index_symbols(reader->module, reader->arena, symbols, count);
    return true;
}

static bool is_pe_file(const void *start, size_t size)
{
    // A scenario could begin with the two letters too, but holds no NUL.
    return size >= PE_DOS_HEADER_SIZE && memcmp(start, PE_DOS_MAGIC, strlen(PE_DOS_MAGIC)) == 0 &&
           memchr(start, '\0', PE_DOS_HEADER_SIZE);
}

static bool read_module(struct module *module, struct arena *arena, const char *name,
                        const uint8_t *file, size_t file_size, uint64_t address,
                        struct error *error)
{
    *module = (struct module){
        .name = arena_string(arena, name),
        .file = file,
        .file_size = file_size,
        .container = &pe_container,
    };
    struct reader reader = {.module = module, .arena = arena, .place.file = name, .error = error};
    if (!read_header(&reader, address))
        return false;
    module->convention = &module->arch->win64->convention;
    return read_sections(&reader) && read_directories(&reader) && read_symbols(&reader);
}

const struct container pe_container = {is_pe_file, read_module};
