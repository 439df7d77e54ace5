#include "emulated/synth/pe_writer.h"

#include "emulated/image/pe.h"
#include "emulated/synth/seh_text.h"
#include "emulated/synth/seh_writer.h"

#include <elf.h>
#include <string.h>

/** What linkers give a library that is meant to be moved. */
#define LIBRARY_IMAGE_BASE UINT64_C(0x180000000)

enum {
    IMAGE_BASE_ALIGNMENT = 0x10000,
    /** The sections of code and data follow the null section and the build id. */
    FIRST_SECTION = 2,
    /** Those, .xdata, .pdata and .rdata. */
    SECTION_LIMIT = CODE_SEGMENT_LIMIT + 4,
    SUBSYSTEM_CONSOLE = 3,
    WINDOWS_VISTA = 6,
    USUAL_RESERVE = 1 << 20,
};

/** Sections lie at the same offsets in the file and in memory. */
struct pe_writer {
    struct unit *unit;
    struct bytes *file;
    uint64_t base;
    uint32_t page_size;
    struct pe_header header;
    struct pe_section sections[SECTION_LIMIT];
};

void pe_end_routine(struct unit *unit, const struct routine *routine)
{
    struct seh *seh = &unit->code.seh;
    const struct frame *frame = routine->frame;
    enum unwind_info info = frame ? frame->function->unwind_info : UNWIND_INFO_FULL;
    size_t first = seh->entries.count;
    while (first > 0 && seh->entries.items[first - 1].begin >= routine->start) {
        struct seh_entry *entry = &seh->entries.items[--first];
        entry->has_only_body = info == UNWIND_INFO_BODY;
        entry->end = entry->end < routine->end ? entry->end : routine->end;
    }
    if (info == UNWIND_INFO_NONE || info == UNWIND_INFO_BYTES)
        seh->entries.count = first;
    if (info == UNWIND_INFO_BYTES && routine->fde != FDE_NONE) {
        seh_proc(seh, routine->start, routine->end);
        seh_current(seh)->given = frame->given_rules;
    }
}

static void add_section(struct pe_writer *writer, const char *name, size_t offset, size_t size,
                        uint32_t rights)
{
    struct pe_section *section = &writer->sections[writer->header.section_count++];
    *section = (struct pe_section){
        .memory_size = (uint32_t)size,
        .address = (uint32_t)offset,
        .file_size = (uint32_t)round_up(size, writer->page_size),
        .file_offset = (uint32_t)offset,
        .characteristics = (rights & PE_SECTION_EXECUTE ? PE_SECTION_CODE : PE_SECTION_DATA) |
                           (rights | PE_SECTION_READ) << PE_SECTION_ACCESS_SHIFT,
    };
    memcpy(section->name, name, strnlen(name, sizeof section->name));
    *(rights & PE_SECTION_EXECUTE ? &writer->header.code_size : &writer->header.data_size) +=
        section->file_size;
}

/** Returns the offset of the page. */
static size_t go_to_next_page(const struct pe_writer *writer)
{
    bytes_pad_to(writer->file, round_up(writer->file->size, writer->page_size));
    return writer->file->size;
}

static void add_tables(struct pe_writer *writer)
{
    struct bytes *file = writer->file;
    struct bytes table = {0};
    size_t start = go_to_next_page(writer);
    seh_write(&writer->unit->code.seh, writer->base, writer->page_size, file, &table);
    if (file->size > start)
        add_section(writer, ".xdata", start, file->size - start, 0);
    start = go_to_next_page(writer);
    if (table.size) {
        bytes_add(file, table.data, table.size);
        add_section(writer, ".pdata", start, table.size, 0);
        writer->header.directories[PE_DIRECTORY_EXCEPTION] =
            (struct pe_directory){(uint32_t)start, (uint32_t)table.size};
    }
    bytes_deinit(&table);
}

/** The build id is the GUID that would name the module's PDB file. */
static void add_blank_build_id(struct pe_writer *writer)
{
    static const char pdb_name[] = "none.pdb";
    struct bytes *file = writer->file;
    uint32_t start = (uint32_t)go_to_next_page(writer);
    uint32_t record_offset = start + (uint32_t)sizeof(struct pe_debug);
    struct pe_codeview record = {.age = 1};
    memcpy(record.magic, PE_CODEVIEW_MAGIC, sizeof record.magic);
    struct pe_debug debug = {.type = PE_DEBUG_CODEVIEW,
                             .size = sizeof record + sizeof pdb_name,
                             .address = record_offset,
                             .file_offset = record_offset};
    bytes_add(file, &debug, sizeof debug);
    bytes_add(file, &record, sizeof record);
    bytes_add(file, pdb_name, sizeof pdb_name);
    add_section(writer, ".rdata", start, file->size - start, 0);
    writer->header.directories[PE_DIRECTORY_DEBUG] = (struct pe_directory){start, sizeof debug};
    writer->unit->elf.sections[FIRST_SECTION - 1].extent = (struct elf_extent){
        .offset = record_offset + offsetof(struct pe_codeview, guid), .size = PE_GUID_SIZE};
}

static void add_symbols(struct pe_writer *writer)
{
    const struct elf_writer *layout = &writer->unit->elf;
    struct bytes *file = writer->file;
    struct bytes names = {0};
    bytes_add_word(&names, sizeof(uint32_t), 0); // The table's size.
    writer->header.symbols_offset = (uint32_t)file->size;
    for (size_t i = 0; i < layout->symbols.count; i++) {
        const struct elf_symbol *symbol = &layout->symbols.items[i];
        bool is_function = symbol->size > 0;
        struct pe_symbol entry = {
            .name.words = {0, (uint32_t)names.size},
            .value = (uint32_t)(symbol->address - layout->sections[symbol->section].extent.address),
            .section = (int16_t)(symbol->section - FIRST_SECTION + 1),
            .type = is_function ? PE_TYPE_FUNCTION : 0,
            .storage_class = is_function ? PE_CLASS_EXTERNAL : PE_CLASS_LABEL,
            .auxiliary_count = is_function,
        };
        bytes_add(&names, symbol->name, strlen(symbol->name) + 1);
        bytes_add(file, &entry, sizeof entry);
        if (is_function)
            bytes_add(file, &(struct pe_function_definition){.size = (uint32_t)symbol->size},
                      sizeof(struct pe_function_definition));
        writer->header.symbol_count += 1U + is_function;
    }
    bytes_set_word(&names, 0, sizeof(uint32_t), names.size);
    bytes_add(file, names.data, names.size);
    bytes_deinit(&names);
}

static struct pe_header begin_header(const struct unit *unit, uint64_t entry)
{
    struct module_place place = unit->elf.place;
    uint32_t page_size = (uint32_t)unit->code.arch->page_size;
    return (struct pe_header){
        .signature = PE_SIGNATURE,
        .machine = unit->code.arch->pe_machine,
        .optional_size = sizeof(struct pe_header) - offsetof(struct pe_header, magic),
        .characteristics =
            PE_FILE_EXECUTABLE | PE_FILE_LARGE_ADDRESS_AWARE | (entry ? 0 : PE_FILE_DLL),
        .magic = PE_MAGIC_64,
        .entry = entry ? (uint32_t)(entry - place.base - place.bias) : 0,
        .code_address = page_size,
        .image_base =
            place.base && place.base % IMAGE_BASE_ALIGNMENT == 0 ? place.base : LIBRARY_IMAGE_BASE,
        .section_alignment = page_size,
        .file_alignment = page_size,
        .system_version = {WINDOWS_VISTA},
        .subsystem_version = {WINDOWS_VISTA},
        .headers_size = page_size,
        .subsystem = SUBSYSTEM_CONSOLE,
        .stack_reserve = USUAL_RESERVE,
        .stack_commit = page_size,
        .heap_reserve = USUAL_RESERVE,
        .heap_commit = page_size,
        .directory_count = PE_DIRECTORY_COUNT,
    };
}

static void write_headers(const struct pe_writer *writer)
{
    uint8_t *page = memset(writer->file->data, 0, writer->page_size);
    memcpy(page, PE_DOS_MAGIC, sizeof PE_DOS_MAGIC);
    page[PE_SIGNATURE_POINTER] = PE_DOS_HEADER_SIZE;
    memcpy(page + PE_DOS_HEADER_SIZE, &writer->header, sizeof writer->header);
    memcpy(page + PE_DOS_HEADER_SIZE + sizeof writer->header, writer->sections,
           writer->header.section_count * sizeof *writer->sections);
}

static bool add_hand_written_entries(struct unit *unit, struct error *error)
{
    const struct program *program = unit->plan->program;
    for (size_t i = 0; i < program->function_count; i++)
        if (unit_holds(unit, i) && program->functions[i].unwind_info == UNWIND_INFO_FULL &&
            !seh_text_apply(unit, &unit->plan->objects[i], error))
            return false;
    return true;
}

bool pe_finish(struct unit *unit, uint64_t entry, struct error *error)
{
    struct pe_writer writer = {
        .unit = unit,
        .file = &unit->code.text,
        .base = unit->code.origin,
        .page_size = (uint32_t)unit->code.arch->page_size,
        .header = begin_header(unit, entry),
    };
    if (!add_hand_written_entries(unit, error))
        return false;
    for (size_t i = FIRST_SECTION; i < unit->elf.section_count; i++) {
        const struct elf_section *section = &unit->elf.sections[i];
        add_section(&writer, section->name, section->extent.offset, section->extent.size,
                    section->facts->flags & SHF_EXECINSTR ? PE_SECTION_EXECUTE : PE_SECTION_WRITE);
    }
    if (module_has_tables(module_description(unit->plan->program, unit->index)))
        add_tables(&writer);
    add_blank_build_id(&writer);
    writer.header.image_size = (uint32_t)go_to_next_page(&writer);
    add_symbols(&writer);
    write_headers(&writer);
    return true;
}
