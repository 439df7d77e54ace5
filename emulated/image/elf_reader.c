/* Reads a linked ELF file into a module, trusting nothing in it. */
#include "emulated/image/module.h"

#include "emulated/image/dynamic_section.h"
#include "emulated/image/elf_section.h"
#include "emulated/image/foreign_file.h"
#include "support/alloc.h"
#include "support/endian.h"
#include "support/order.h"
#include "support/text.h"
#include "tables/dwarf/eh_frame_hdr.h"
#include "tables/ehabi/table.h"
#include "tables/sframe/constants.h"

#include <stdlib.h>
#include <string.h>

enum {
    SEGMENT_LIMIT = 64,
    /** Unicorn's SPARC cuts addresses to 41 bits, which is the least of all. */
    ADDRESS_BITS = 40,
    /** User space, with five levels of page tables. */
    DUMPED_ADDRESS_BITS = 56,
};

typedef VECTOR(uint64_t) word_list;

struct reader {
    Elf *elf;
    struct module *module;
    struct arena *arena;
    struct place place;
    struct error *error;
    int address_bits;
    word_list *mode_marks;
};

static bool damaged(const struct reader *reader, const char *part)
{
    return FAIL_AT(reader->error, reader->place,
                   "truncated or damaged ELF file: cannot read its %s (the file has %zu bytes)",
                   part, reader->module->file_size);
}

static bool is_elf_file(const void *start, size_t size)
{
    return size >= SELFMAG && memcmp(start, ELFMAG, SELFMAG) == 0;
}

const struct arch *arch_of_elf_file(const uint8_t *file, size_t file_size)
{
    if (!is_elf_file(file, file_size) || file_size < sizeof(Elf32_Ehdr))
        return NULL;
    bool big_endian = file[EI_DATA] == ELFDATA2MSB;
    const struct arch *arch = arch_by_elf_machine((uint16_t)load_word(
        file + offsetof(Elf32_Ehdr, e_machine), sizeof(Elf32_Half), big_endian));
    return arch && big_endian == arch->big_endian &&
                   file[EI_CLASS] == (arch->word_size == sizeof(uint64_t) ? ELFCLASS64 : ELFCLASS32)
               ? arch
               : NULL;
}

/** Notes the mode of a pointer to code in the file, and gives its pc in the guest. */
static uint64_t take_code_pointer(const struct reader *reader, uint64_t pointer)
{
    uint64_t mask = reader->module->arch->mode_mask;
    pointer += reader->module->load_bias;
    if (mask)
        *VECTOR_ADD(reader->mode_marks) = pointer;
    return pointer & ~mask;
}

static void take_mode_symbol(const struct reader *reader, const char *name, uint64_t address)
{
    const struct arch *arch = reader->module->arch;
    for (size_t i = 0; arch->mode_mask && i < COUNT_OF(arch->mode_symbols); i++)
        if (starts_with(name, arch->mode_symbols[i]))
            take_code_pointer(reader, i ? address | arch->mode_mask : address);
}

/** No symbol may be left to tell the modes of the start files' code. */
static void take_initialisers(const struct reader *reader)
{
    static const char *const arrays[] = {".init_array", ".fini_array"};
    const struct arch *arch = reader->module->arch;
    uint64_t init = module_dynamic_value(reader->module, DT_INIT);
    if (init)
        take_code_pointer(reader, init);
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        const struct section *array = module_section(reader->module, arrays[i]);
        for (size_t at = 0; array && array->bytes && at + arch->word_size <= array->size;
             at += arch->word_size)
            take_code_pointer(reader,
                              load_word(array->bytes + at, arch->word_size, arch->big_endian));
    }
}

static void keep_mode_marks(const struct reader *reader)
{
    word_list *marks = reader->mode_marks;
    if (marks->count == 0)
        return;
    qsort(marks->items, marks->count, sizeof *marks->items, lowest_first);
    reader->module->mode_marks =
        arena_copy(reader->arena, marks->items, marks->count * sizeof *marks->items);
    reader->module->mode_mark_count = marks->count;
}

static bool read_header(const struct reader *reader, GElf_Ehdr *header, uint64_t pie_bias)
{
    struct module *module = reader->module;
    if (!is_elf_file(module->file, module->file_size))
        return FAIL_AT(reader->error, reader->place, "it is %s",
                       kind_in_place_of_elf(module->file, module->file_size));
    if (!gelf_getehdr(reader->elf, header))
        return damaged(reader, "header");
    module->arch = arch_of_elf_file(module->file, module->file_size);
    if (!module->arch)
        return FAIL_AT(reader->error, reader->place,
                       "an ELF file for an unsupported architecture (%s); `truestack list` "
                       "shows the supported ones",
                       elf_machine_text(header->e_ident, header->e_machine).text);
    if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return FAIL_AT(reader->error, reader->place, "%s, not a linked program%s",
                       header->e_type == ET_REL    ? "an object file"
                       : header->e_type == ET_CORE ? "a core file"
                                                   : "an ELF file of unknown type",
                       header->e_type == ET_REL    ? "; check one function with --call"
                       : header->e_type == ET_CORE ? "; `truestack import` makes a scenario of it"
                                                   : "");
    if (!module_file_has(reader->module, header->e_phoff,
                         (uint64_t)header->e_phnum * header->e_phentsize))
        return damaged(reader, "program headers");
    if (!module_file_has(reader->module, header->e_shoff,
                         (uint64_t)header->e_shnum * header->e_shentsize))
        return damaged(reader, "section headers");
    module->convention = module->arch->convention_of ? module->arch->convention_of(header->e_flags)
                                                     : &module->arch->convention;
    module->load_bias = header->e_type == ET_DYN ? pie_bias : 0;
    module->entry = header->e_entry ? take_code_pointer(reader, header->e_entry) : 0;
    module->header_count = header->e_phnum;
    return true;
}

unsigned access_of_elf_flags(uint32_t flags)
{
    return (flags & PF_R ? ACCESS_READ : 0U) | (flags & PF_W ? ACCESS_WRITE : 0U) |
           (flags & PF_X ? ACCESS_EXECUTE : 0U);
}

static bool add_segment(const struct reader *reader, struct segment *segments,
                        const GElf_Phdr *header)
{
    struct module *module = reader->module;
    uint64_t address = header->p_vaddr + module->load_bias;
    uint64_t offset = header->p_filesz ? header->p_offset : 0;
    if (!module_file_has(reader->module, offset, header->p_filesz) ||
        header->p_filesz > header->p_memsz || address < module->end)
        return damaged(reader, "segments");
    int word_bits = 8 * module->arch->word_size;
    int address_bits = reader->address_bits < word_bits ? reader->address_bits : word_bits;
    if ((header->p_vaddr | header->p_memsz | address | (address + header->p_memsz)) >> address_bits)
        return FAIL_AT(reader->error, reader->place,
                       "the segment at 0x%lx passes the address limit of 2^%d", header->p_vaddr,
                       address_bits);
    if (module->segment_count == SEGMENT_LIMIT)
        return FAIL_AT(reader->error, reader->place, "more than %d segments", SEGMENT_LIMIT);
    if (module->segment_count == 0)
        module->start = address & -module->arch->page_size;
    module->end = address + header->p_memsz;
    segments[module->segment_count++] = (struct segment){
        .address = address,
        .memory_size = header->p_memsz,
        .file_offset = offset,
        .file_size = header->p_filesz,
        .access = access_of_elf_flags(header->p_flags),
    };
    return true;
}

static bool read_segments(const struct reader *reader, const GElf_Ehdr *file_header)
{
    struct module *module = reader->module;
    struct segment *segments = arena_allocate(reader->arena, SEGMENT_LIMIT, sizeof *segments);
    module->segments = segments;
    for (int i = 0; i < file_header->e_phnum; i++) {
        GElf_Phdr header;
        if (!gelf_getphdr(reader->elf, i, &header) ||
            (header.p_type == PT_INTERP &&
             !module_file_has(reader->module, header.p_offset, header.p_filesz)))
            return damaged(reader, "program headers");
        if (header.p_type == PT_INTERP) {
            module->needs =
                arena_copy(reader->arena, module->file + header.p_offset, header.p_filesz);
            module->has_interpreter = true;
        }
        if (header.p_type != PT_LOAD || header.p_memsz == 0)
            continue;
        if (!add_segment(reader, segments, &header))
            return false;
        uint64_t offset = file_header->e_phoff - header.p_offset;
        if (offset < header.p_filesz)
            module->headers_address = header.p_vaddr + module->load_bias + offset;
    }
    return module->segment_count > 0 || damaged(reader, "segments");
}

static void read_needed(const struct reader *reader, Elf_Data *dynamic, size_t strings)
{
    GElf_Dyn entry;
    for (int i = 0; !reader->module->needs && gelf_getdyn(dynamic, i, &entry); i++) {
        const char *name =
            entry.d_tag == DT_NEEDED ? elf_strptr(reader->elf, strings, entry.d_un.d_val) : NULL;
        if (name)
            reader->module->needs = arena_string(reader->arena, name);
    }
}

/** Returns the NUL-terminated contents of a string table, which lie in the module's file. */
static const char *string_table(const struct reader *reader, size_t index, size_t *size)
{
    GElf_Shdr header;
    if (!gelf_getshdr(elf_getscn(reader->elf, index), &header) || header.sh_size == 0 ||
        !module_file_has(reader->module, header.sh_offset, header.sh_size))
        return NULL;
    const char *strings = (const char *)reader->module->file + header.sh_offset;
    *size = header.sh_size;
    return strings[*size - 1] == '\0' ? strings : NULL;
}

static bool read_symbols(const struct reader *reader, Elf_Scn *table)
{
    const struct module *module = reader->module;
    GElf_Shdr header;
    size_t names_size = 0;
    Elf_Data *data = elf_getdata(table, NULL);
    const char *names =
        gelf_getshdr(table, &header) ? string_table(reader, header.sh_link, &names_size) : NULL;
    if (!data || !names)
        return damaged(reader, "symbols");

    struct symbol *symbols = arena_allocate(
        reader->arena, data->d_size / gelf_fsize(reader->elf, ELF_T_SYM, 1, EV_CURRENT),
        sizeof *symbols);
    size_t count = 0;
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        int type = GELF_ST_TYPE(entry.st_info);
        const char *name = entry.st_name < names_size ? names + entry.st_name : "";
        bool is_typed_code = type == STT_FUNC || type == STT_GNU_IFUNC;
        take_mode_symbol(reader, name, entry.st_value);
        // Names such as "$x" only mark the start of code or data.
        if (!*name || *name == '$' || entry.st_shndx == SHN_UNDEF ||
            entry.st_shndx >= module->section_count ||
            !(is_typed_code || type == STT_OBJECT || type == STT_NOTYPE))
            continue;
        // Hand-written assembly often leaves out `.type`.
        bool is_untyped_code = type == STT_NOTYPE && module->sections[entry.st_shndx].is_code &&
                               GELF_ST_BIND(entry.st_info) != STB_LOCAL;
        uint64_t address = is_typed_code ? take_code_pointer(reader, entry.st_value)
                                         : entry.st_value + module->load_bias;
        symbols[count++] =
            (struct symbol){name, address, entry.st_size, is_typed_code || is_untyped_code};
    }
    module_index_symbols(reader->module, reader->arena, symbols, count);
    return true;
}

static bool read_contents(const struct reader *reader, Elf_Scn *handle, const GElf_Shdr *header,
                          struct section *section)
{
    if (header->sh_type == SHT_NOBITS || header->sh_type == SHT_NULL)
        return true;
    if (!module_file_has(reader->module, header->sh_offset, header->sh_size))
        return damaged(reader, "sections");
    section->bytes = reader->module->file + header->sh_offset;
    return elf_section_uncompress(section, reader->arena, reader->elf, handle) ||
           damaged(reader, "compressed sections");
}

static bool read_sections(const struct reader *reader)
{
    struct module *module = reader->module;
    size_t count = 0;
    size_t names_index = 0;
    size_t names_size = 0;
    if (elf_getshdrnum(reader->elf, &count) != 0 ||
        elf_getshdrstrndx(reader->elf, &names_index) != 0)
        return damaged(reader, "section headers");
    if (count <= 1)
        return true;
    const char *names = string_table(reader, names_index, &names_size);
    struct section *sections = arena_allocate(reader->arena, count, sizeof *sections);
    Elf_Scn *symbols = NULL;
    for (size_t i = 0; i < count; i++) {
        Elf_Scn *handle = elf_getscn(reader->elf, i);
        GElf_Shdr header;
        if (!names || !gelf_getshdr(handle, &header) || header.sh_name >= names_size)
            return damaged(reader, "section headers");
        bool is_loaded = header.sh_flags & SHF_ALLOC;
        sections[i] = (struct section){
            .name = names + header.sh_name,
            .address = is_loaded ? header.sh_addr + module->load_bias : 0,
            .size = header.sh_size,
            .is_code = is_loaded && (header.sh_flags & SHF_EXECINSTR),
        };
        if (!read_contents(reader, handle, &header, &sections[i]))
            return false;
        if (header.sh_type == SHT_SYMTAB || (header.sh_type == SHT_DYNSYM && !symbols))
            symbols = handle;
        else if (header.sh_type == SHT_NOTE)
            elf_read_build_id(module, reader->arena, elf_getdata(handle, NULL));
        else if (header.sh_type == SHT_DYNAMIC)
            read_needed(reader, elf_getdata(handle, NULL), header.sh_link);
    }
    module->sections = sections;
    module->section_count = count;
    module->has_section_headers = true;
    return !symbols || read_symbols(reader, symbols);
}

/** Adds the section, unless a section header has already given one of that name. */
static void imply_section(const struct reader *reader, const char *name, struct cfi_section place,
                          bool is_code)
{
    if (place.size && (is_code || !module_section(reader->module, name)))
        module_add_section(
            reader->module, reader->arena,
            (struct section){name, place.address, place.size, place.bytes, .is_code = is_code});
}

static struct cfi_section contents_of(const struct module *module, const struct segment *segment)
{
    return (struct cfi_section){module->file + segment->file_offset, segment->file_size,
                                segment->address};
}

static void imply_arm_tables(const struct reader *reader, struct cfi_section index)
{
    const struct module *module = reader->module;
    imply_section(reader, ".ARM.exidx", index, false);
    for (size_t i = 0; i < module->segment_count && !module_section(module, ".ARM.extab"); i++)
        imply_section(reader, ".ARM.extab",
                      ehabi_entries_in(contents_of(module, &module->segments[i]), index), false);
}

static void imply_unwind_tables(const struct reader *reader, struct cfi_section header)
{
    const struct module *module = reader->module;
    imply_section(reader, ".eh_frame_hdr", header, false);
    for (size_t i = 0; i < module->segment_count && !module_section(module, ".eh_frame"); i++) {
        struct cfi_section contents = contents_of(module, &module->segments[i]);
        imply_section(reader, ".eh_frame",
                      eh_frame_hdr_target(header, contents, module->arch->big_endian,
                                          module->arch->word_size),
                      false);
    }
}

/** Section headers are optional. Loaders and unwinders go by the program headers. */
static void imply_sections(const struct reader *reader)
{
    struct module *module = reader->module;
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(reader->elf, i, &header); i++) {
        if (!module_file_has(reader->module, header.p_offset, header.p_filesz))
            continue;
        struct cfi_section place = {module->file + header.p_offset, header.p_filesz,
                                    header.p_vaddr + module->load_bias};
        if (header.p_type == PT_GNU_EH_FRAME && !module_section(module, ".eh_frame_hdr"))
            imply_unwind_tables(reader, place);
        else if (header.p_type == SFRAME_SEGMENT_TYPE)
            imply_section(reader, ".sframe", place, false);
        else if (header.p_type == PT_ARM_EXIDX && module->arch->elf_machine == EM_ARM)
            imply_arm_tables(reader, place);
        else if (header.p_type == PT_DYNAMIC)
            imply_section(reader, ".dynamic", place, false);
        else if (header.p_type == PT_INTERP)
            imply_section(reader, ".interp", place, false);
        else if (header.p_type == PT_NOTE && !module->build_id)
            elf_read_build_id(module, reader->arena,
                              elf_getdata_rawchunk(reader->elf, (int64_t)header.p_offset,
                                                   header.p_filesz,
                                                   header.p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR));
        else if (header.p_type == PT_LOAD && (header.p_flags & PF_X) &&
                 !module->has_section_headers)
            imply_section(reader, "", place, true);
    }
}

static bool read_elf(struct module *module, struct arena *arena, const char *name,
                     const uint8_t *file, size_t file_size, uint64_t pie_bias, int address_bits,
                     struct error *error)
{
    *module = (struct module){
        .name = arena_string(arena, name),
        .container = &elf_container,
        .file = file,
        .file_size = file_size,
    };
    // libelf may write to its buffer, as when it uncompresses a section.
    char *copy = memcpy(allocate(file_size, 1), file, file_size);
    elf_version(EV_CURRENT);
    word_list mode_marks = {0};
    struct reader reader = {elf_memory(copy, file_size),
                            module,
                            arena,
                            {.file = name},
                            error,
                            address_bits,
                            &mode_marks};
    GElf_Ehdr header;
    bool ok = read_header(&reader, &header, pie_bias) && read_segments(&reader, &header) &&
              read_sections(&reader);
    if (ok)
        imply_sections(&reader);
    if (ok && module->arch->mode_mask)
        take_initialisers(&reader);
    keep_mode_marks(&reader);
    // Go's functions preserve no register, and its tables have no rule for any.
    static const struct convention go_convention = {.unpreserved = UINT32_MAX};
    if (ok && module_section(module, ".go.buildinfo"))
        module->convention = &go_convention;
    elf_end(reader.elf);
    free(copy);
    free(mode_marks.items);
    return ok;
}

bool module_read_elf(struct module *module, struct arena *arena, const char *name,
                     const uint8_t *file, size_t file_size, uint64_t pie_bias, struct error *error)
{
    return read_elf(module, arena, name, file, file_size, pie_bias, ADDRESS_BITS, error);
}

const struct container elf_container = {is_elf_file, module_read_elf};

bool module_read_dumped_elf(struct module *module, struct arena *arena, const char *name,
                            const uint8_t *file, size_t file_size, uint64_t pie_bias,
                            struct error *error)
{
    return read_elf(module, arena, name, file, file_size, pie_bias, DUMPED_ADDRESS_BITS, error);
}
