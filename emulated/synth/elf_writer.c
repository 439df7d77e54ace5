#include "emulated/synth/elf_writer.h"

#include "emulated/synth/frames.h"
#include "support/elf_class.h"

#include <stdlib.h>
#include <string.h>

enum {
    /** The note, the search table and the stack's permissions. */
    OTHER_HEADER_COUNT = 3,
    BUILD_ID_SIZE = 16,
};

static const struct section_facts kinds[SECTION_KIND_COUNT] = {
    [SECTION_NULL] = {"", SHT_NULL, 0, .alignment = 0},
    [SECTION_BUILD_ID] = {".note.gnu.build-id", SHT_NOTE, SHF_ALLOC, .alignment = 4},
    [SECTION_TEXT] = {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, .alignment = 16},
    [SECTION_GOT] = {".got", SHT_PROGBITS, SHF_ALLOC, .alignment = 8},
    [SECTION_EXCEPTION_DATA] = {".gcc_except_table", SHT_PROGBITS, SHF_ALLOC, .alignment = 8},
    [SECTION_EH_FRAME_HDR] = {".eh_frame_hdr", SHT_PROGBITS, SHF_ALLOC, .alignment = 4},
    [SECTION_EH_FRAME] = {".eh_frame", SHT_PROGBITS, SHF_ALLOC, .alignment = 8},
    [SECTION_DATA] = {".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE, .alignment = 16},
    [SECTION_DEBUG] = {".debug_info", SHT_PROGBITS, 0, .alignment = 1},
    [SECTION_SYMTAB] = {".symtab", SHT_SYMTAB, 0, .alignment = 8},
    [SECTION_STRTAB] = {".strtab", SHT_STRTAB, 0, .alignment = 1},
    [SECTION_SHSTRTAB] = {".shstrtab", SHT_STRTAB, 0, .alignment = 1},
};

#define SIZE(writer, type) ELF_SIZE((writer)->code->arch->word_size, type)

/** Sets a member of the `type` that lies at offset `at` of the file. */
#define SET(writer, at, type, member, value)                                                       \
    bytes_set_word(&(writer)->code->text,                                                          \
                   (at) + ELF_OFFSET((writer)->code->arch->word_size, type, member),               \
                   ELF_MEMBER_SIZE((writer)->code->arch->word_size, type, member), value)

/** Adds zeroes for SET to fill, and returns their offset. */
static size_t reserve(struct elf_writer *writer, size_t size)
{
    struct bytes *file = &writer->code->text;
    bytes_pad_to(file, file->size + size);
    return file->size - size;
}

static void add_string(struct elf_writer *writer, const char *string)
{
    bytes_add(&writer->code->text, string, strlen(string) + 1);
}

static struct elf_extent extent_from_here(const struct elf_writer *writer)
{
    return (struct elf_extent){writer->code->text.size, 0, code_address(writer->code)};
}

/** Empty if the file has no such section. */
static struct elf_extent extent_of(const struct elf_writer *writer, enum section_kind kind)
{
    for (size_t i = 0; i < writer->section_count; i++)
        if (writer->sections[i].facts == &kinds[kind])
            return writer->sections[i].extent;
    return (struct elf_extent){0};
}

void elf_begin_segment(struct elf_writer *writer, bool is_data)
{
    code_align(writer->code, kinds[SECTION_TEXT].alignment);
    writer->code->origin += writer->place.is_win64 ? 0 : SEGMENT_GAP;
    writer->segments[writer->segment_count++] =
        (struct elf_segment){is_data, extent_from_here(writer)};
}

void elf_begin_section(struct elf_writer *writer, enum section_kind kind, const char *name)
{
    bool needs_page = writer->place.is_win64 && kind != SECTION_BUILD_ID;
    code_align(writer->code, needs_page ? writer->code->arch->page_size : kinds[kind].alignment);
    writer->sections[writer->section_count++] = (struct elf_section){
        &kinds[kind], name ? name : kinds[kind].name, extent_from_here(writer)};
}

void elf_begin_table_section(struct elf_writer *writer, const struct section_facts *facts)
{
    code_align(writer->code, facts->alignment);
    writer->sections[writer->section_count++] =
        (struct elf_section){facts, facts->name, extent_from_here(writer)};
}

void elf_end_section(struct elf_writer *writer)
{
    struct elf_section *section = &writer->sections[elf_open_section(writer)];
    struct elf_extent *segment = &writer->segments[writer->segment_count - 1].extent;
    section->extent.size = writer->code->text.size - section->extent.offset;
    if (section->facts->flags & SHF_ALLOC)
        segment->size = writer->code->text.size - segment->offset;
}

static void add_blank_build_id(struct elf_writer *writer)
{
    elf_begin_section(writer, SECTION_BUILD_ID, NULL);
    size_t at = reserve(writer, SIZE(writer, Nhdr));
    SET(writer, at, Nhdr, n_namesz, sizeof ELF_NOTE_GNU);
    SET(writer, at, Nhdr, n_descsz, BUILD_ID_SIZE);
    SET(writer, at, Nhdr, n_type, NT_GNU_BUILD_ID);
    add_string(writer, ELF_NOTE_GNU);
    reserve(writer, BUILD_ID_SIZE);
    elf_end_section(writer);
}

void elf_writer_init(struct elf_writer *writer, struct code *code, struct module_place place,
                     size_t segment_count)
{
    code->origin = place.base + place.bias;
    *writer = (struct elf_writer){
        .code = code,
        .place = place,
        .sections = {{&kinds[SECTION_NULL], .name = ""}},
        .section_count = 1,
        .segments = {{.extent.address = code->origin}},
        .segment_count = 1,
    };
    reserve(writer, SIZE(writer, Ehdr) + (segment_count + OTHER_HEADER_COUNT) * SIZE(writer, Phdr));
    add_blank_build_id(writer);
}

void elf_writer_deinit(struct elf_writer *writer)
{
    free(writer->symbols.items);
}

/** The 128-bit FNV-1a hash of the whole file. */
void elf_seal(struct elf_writer *writer)
{
    struct bytes *file = &writer->code->text;
    const __uint128_t prime = (__uint128_t)1 << 88 | 0x13b;
    __uint128_t hash = (__uint128_t)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
    for (size_t i = 0; i < file->size; i++)
        hash = (hash ^ file->data[i]) * prime;
    struct elf_extent note = extent_of(writer, SECTION_BUILD_ID);
    memcpy(file->data + note.offset + note.size - BUILD_ID_SIZE, &hash, BUILD_ID_SIZE);
}

void elf_add_symbol(struct elf_writer *writer, const char *name, uint64_t address, uint64_t size)
{
    *VECTOR_ADD(&writer->symbols) = (struct elf_symbol){
        name, address, size, elf_open_section(writer), .mode = writer->code->mode};
}

/** Adds the functions or the labels, and returns how many. */
static uint32_t add_symbols_of_kind(struct elf_writer *writer, bool functions)
{
    uint32_t count = 0;
    size_t name = 1;
    for (size_t i = 0; i < writer->symbols.count; i++) {
        const struct elf_symbol *symbol = &writer->symbols.items[i];
        if ((symbol->size > 0) == functions) {
            size_t at = reserve(writer, SIZE(writer, Sym));
            SET(writer, at, Sym, st_name, name);
            SET(writer, at, Sym, st_info,
                functions ? ELF64_ST_INFO(STB_GLOBAL, symbol->is_object ? STT_OBJECT : STT_FUNC)
                          : ELF64_ST_INFO(STB_LOCAL, STT_NOTYPE));
            SET(writer, at, Sym, st_shndx, symbol->section);
            SET(writer, at, Sym, st_value,
                (symbol->address - writer->place.bias) | (functions ? symbol->mode : 0));
            SET(writer, at, Sym, st_size, symbol->size);
            count++;
        }
        name += strlen(symbol->name) + 1;
    }
    return count;
}

/** Returns the index of the first global symbol. */
static uint32_t add_symbols(struct elf_writer *writer)
{
    elf_begin_section(writer, SECTION_SYMTAB, NULL);
    reserve(writer, SIZE(writer, Sym));
    uint32_t label_count = add_symbols_of_kind(writer, false);
    add_symbols_of_kind(writer, true);
    elf_end_section(writer);

    elf_begin_section(writer, SECTION_STRTAB, NULL);
    add_string(writer, "");
    for (size_t i = 0; i < writer->symbols.count; i++)
        add_string(writer, writer->symbols.items[i].name);
    elf_end_section(writer);
    return 1 + label_count;
}

/** Adds the sections' names and their headers, and returns the offset of the headers. */
static size_t add_section_headers(struct elf_writer *writer, uint32_t first_global)
{
    elf_begin_section(writer, SECTION_SHSTRTAB, NULL);
    for (size_t i = 0; i < writer->section_count; i++)
        add_string(writer, writer->sections[i].name);
    elf_end_section(writer);

    code_align(writer->code, writer->code->arch->word_size);
    size_t first = writer->code->text.size;
    size_t name = 0;
    for (size_t i = 0; i < writer->section_count; i++) {
        const struct elf_section *section = &writer->sections[i];
        const struct section_facts *kind = section->facts;
        size_t at = reserve(writer, SIZE(writer, Shdr));
        SET(writer, at, Shdr, sh_name, name);
        SET(writer, at, Shdr, sh_type, kind->type);
        SET(writer, at, Shdr, sh_flags, kind->flags);
        if (kind->flags & SHF_ALLOC)
            SET(writer, at, Shdr, sh_addr, section->extent.address - writer->place.bias);
        SET(writer, at, Shdr, sh_offset, section->extent.offset);
        SET(writer, at, Shdr, sh_size, section->extent.size);
        SET(writer, at, Shdr, sh_addralign, kind->alignment);
        if (kind->type == SHT_SYMTAB) {
            SET(writer, at, Shdr, sh_link, i + 1); // Its strings come next.
            SET(writer, at, Shdr, sh_info, first_global);
            SET(writer, at, Shdr, sh_entsize, SIZE(writer, Sym));
        }
        name += strlen(section->name) + 1;
    }
    return first;
}

static void set_program_header(struct elf_writer *writer, size_t index, uint32_t type,
                               uint32_t flags, struct elf_extent extent, uint64_t alignment)
{
    uint64_t address = extent.size ? extent.address - writer->place.bias : 0;
    size_t at = SIZE(writer, Ehdr) + index * SIZE(writer, Phdr);
    SET(writer, at, Phdr, p_type, type);
    SET(writer, at, Phdr, p_flags, flags);
    SET(writer, at, Phdr, p_offset, extent.offset);
    SET(writer, at, Phdr, p_vaddr, address);
    SET(writer, at, Phdr, p_paddr, address);
    SET(writer, at, Phdr, p_filesz, extent.size);
    SET(writer, at, Phdr, p_memsz, extent.size);
    SET(writer, at, Phdr, p_align, alignment);
}

/** Returns how many there are. */
static size_t set_program_headers(struct elf_writer *writer)
{
    size_t i = 0;
    for (; i < writer->segment_count; i++)
        set_program_header(writer, i, PT_LOAD, PF_R | (writer->segments[i].is_data ? PF_W : PF_X),
                           writer->segments[i].extent, writer->code->arch->page_size);
    set_program_header(writer, i++, PT_NOTE, PF_R, extent_of(writer, SECTION_BUILD_ID),
                       kinds[SECTION_BUILD_ID].alignment);
    struct elf_extent index = extent_of(writer, SECTION_EH_FRAME_HDR);
    set_program_header(writer, i++, index.size ? PT_GNU_EH_FRAME : PT_NULL, PF_R, index,
                       kinds[SECTION_EH_FRAME_HDR].alignment);
    for (size_t j = 0; j < writer->section_count; j++) {
        const struct elf_section *section = &writer->sections[j];
        if (section->facts->segment_type)
            set_program_header(writer, i++, section->facts->segment_type, PF_R, section->extent,
                               section->facts->alignment);
    }
    set_program_header(writer, i++, PT_GNU_STACK, PF_R | PF_W, (struct elf_extent){0},
                       STACK_ALIGNMENT);
    return i;
}

static void set_file_header(struct elf_writer *writer, uint64_t entry, size_t section_headers,
                            size_t program_header_count)
{
    const struct arch *arch = writer->code->arch;
    uint8_t *identity = writer->code->text.data;
    memcpy(identity, (const uint8_t[]){ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3}, SELFMAG);
    identity[EI_CLASS] = arch->word_size == sizeof(Elf64_Addr) ? ELFCLASS64 : ELFCLASS32;
    identity[EI_DATA] = arch->big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    identity[EI_VERSION] = EV_CURRENT;
    SET(writer, 0, Ehdr, e_type, writer->place.is_position_independent ? ET_DYN : ET_EXEC);
    SET(writer, 0, Ehdr, e_machine, arch->elf_machine);
    SET(writer, 0, Ehdr, e_version, EV_CURRENT);
    SET(writer, 0, Ehdr, e_entry, entry ? entry - writer->place.bias : 0);
    SET(writer, 0, Ehdr, e_phoff, SIZE(writer, Ehdr));
    SET(writer, 0, Ehdr, e_shoff, section_headers);
    SET(writer, 0, Ehdr, e_flags, arch->elf_flags);
    SET(writer, 0, Ehdr, e_ehsize, SIZE(writer, Ehdr));
    SET(writer, 0, Ehdr, e_phentsize, SIZE(writer, Phdr));
    SET(writer, 0, Ehdr, e_phnum, program_header_count);
    SET(writer, 0, Ehdr, e_shentsize, SIZE(writer, Shdr));
    SET(writer, 0, Ehdr, e_shnum, writer->section_count);
    SET(writer, 0, Ehdr, e_shstrndx, elf_open_section(writer));
}

void elf_finish(struct elf_writer *writer, uint64_t entry)
{
    size_t section_headers = add_section_headers(writer, add_symbols(writer));
    set_file_header(writer, entry, section_headers, set_program_headers(writer));
}
