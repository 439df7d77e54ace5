/* The ELF file around the vDSO's code: one segment, with versioned dynamic symbols. */
#include "emulated/image/vdso.h"

#include "emulated/image/vdso_code.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#define VDSO_NAME "linux-vdso.so.1"

enum {
    SECTION_ALIGNMENT = 8,
    SEGMENT_LIMIT = 3,
    /** In .gnu.version_d, the first is the file's own. */
    SYMBOL_VERSION = 2,
};

/** In the file's order. A vDSO without tables lacks the last two. */
enum section_index {
    TEXT = 1,
    DYNSYM,
    HASH,
    VERSYM,
    VERDEF,
    STRINGS,
    DYNAMIC,
    EH_FRAME,
    EH_FRAME_HDR,
    SECTION_LIMIT,
};

static const struct {
    const char *name;
    Elf64_Shdr header;
} section_kinds[SECTION_LIMIT] = {
    [TEXT] = {".text", {.sh_type = SHT_PROGBITS, .sh_flags = SHF_EXECINSTR}},
    [DYNSYM] = {".dynsym",
                {.sh_type = SHT_DYNSYM,
                 .sh_link = STRINGS,
                 .sh_info = 1,
                 .sh_entsize = sizeof(Elf64_Sym)}},
    [HASH] = {".hash", {.sh_type = SHT_HASH, .sh_link = DYNSYM, .sh_entsize = sizeof(Elf64_Word)}},
    [VERSYM] = {".gnu.version",
                {.sh_type = SHT_GNU_versym, .sh_link = DYNSYM, .sh_entsize = sizeof(Elf64_Half)}},
    [VERDEF] = {".gnu.version_d",
                {.sh_type = SHT_GNU_verdef, .sh_link = STRINGS, .sh_info = SYMBOL_VERSION}},
    [STRINGS] = {".dynstr", {.sh_type = SHT_STRTAB}},
    [DYNAMIC] = {".dynamic",
                 {.sh_type = SHT_DYNAMIC, .sh_link = STRINGS, .sh_entsize = sizeof(Elf64_Dyn)}},
    [EH_FRAME] = {".eh_frame", {.sh_type = SHT_PROGBITS}},
    [EH_FRAME_HDR] = {".eh_frame_hdr", {.sh_type = SHT_PROGBITS}},
};

struct writer {
    struct vdso_code code;
    struct bytes file;
    /** The names of symbols, versions and sections. */
    struct bytes strings;
    Elf64_Shdr sections[SECTION_LIMIT];
    /** With the null symbol. */
    Elf64_Word symbol_count;
    Elf64_Word soname;
};

static Elf64_Word add_string(struct writer *writer, const char *string)
{
    size_t offset = writer->strings.size;
    bytes_add(&writer->strings, string, strlen(string) + 1);
    return (Elf64_Word)offset;
}

/** Puts ELF structures of one type into the guest's byte order, where they are. */
static void translate(struct bytes *file, size_t offset, size_t size, Elf_Type type)
{
    Elf_Data data = {file->data + offset, type, EV_CURRENT, .d_size = size};
    elf64_xlatetof(&data, &data, file->big_endian ? ELFDATA2MSB : ELFDATA2LSB);
}

static void add_structures(struct bytes *file, const void *structures, size_t size, Elf_Type type)
{
    bytes_add(file, structures, size);
    translate(file, file->size - size, size, type);
}

static void add_symbol(struct writer *writer, const struct vdso_routine *routine, const char *name,
                       unsigned char binding)
{
    Elf64_Sym symbol = {add_string(writer, name), (unsigned char)ELF64_ST_INFO(binding, STT_FUNC),
                        .st_shndx = TEXT, .st_value = routine->start, .st_size = routine->size};
    add_structures(&writer->file, &symbol, sizeof symbol, ELF_T_SYM);
    writer->symbol_count++;
}

static void add_symbols(struct writer *writer)
{
    bytes_pad_to(&writer->file, writer->file.size + sizeof(Elf64_Sym));
    writer->symbol_count = 1;
    for (size_t i = 0; i < writer->code.routine_count; i++) {
        const struct vdso_routine *routine = &writer->code.routines[i];
        add_symbol(writer, routine, routine->function.name, STB_GLOBAL);
        if (routine->function.alias)
            add_symbol(writer, routine, routine->function.alias, STB_WEAK);
    }
}

/** One bucket, whose chain runs from the last symbol to the first. */
static void add_hash(struct writer *writer)
{
    const Elf64_Word start[] = {1, writer->symbol_count, writer->symbol_count - 1, STN_UNDEF};
    add_structures(&writer->file, start, sizeof start, ELF_T_WORD);
    for (Elf64_Word i = 1; i < writer->symbol_count; i++)
        bytes_add_word(&writer->file, sizeof i, i - 1);
}

static void add_symbol_versions(struct writer *writer)
{
    for (Elf64_Word i = 0; i < writer->symbol_count; i++)
        bytes_add_word(&writer->file, sizeof(Elf64_Half), i ? SYMBOL_VERSION : VER_NDX_LOCAL);
}

/** An Elf64_Verdef, and the Elf64_Verdaux with its name. */
static void add_version(struct writer *writer, Elf64_Half index, Elf64_Word name)
{
    bool is_base = index == VER_NDX_GLOBAL;
    const Elf64_Half halves[] = {VER_DEF_CURRENT, is_base ? VER_FLG_BASE : 0, index, 1};
    const Elf64_Word words[] = {
        (Elf64_Word)elf_hash((const char *)writer->strings.data + name), sizeof(Elf64_Verdef),
        is_base ? sizeof(Elf64_Verdef) + sizeof(Elf64_Verdaux) : 0, name, 0};
    add_structures(&writer->file, halves, sizeof halves, ELF_T_HALF);
    add_structures(&writer->file, words, sizeof words, ELF_T_WORD);
}

static void add_dynamic(struct writer *writer)
{
    const Elf64_Shdr *sections = writer->sections;
    const Elf64_Dyn entries[] = {
        {DT_SONAME, {writer->soname}},
        {DT_HASH, {sections[HASH].sh_addr}},
        {DT_STRTAB, {sections[STRINGS].sh_addr}},
        {DT_SYMTAB, {sections[DYNSYM].sh_addr}},
        {DT_STRSZ, {sections[STRINGS].sh_size}},
        {DT_SYMENT, {sizeof(Elf64_Sym)}},
        {DT_VERDEF, {sections[VERDEF].sh_addr}},
        {DT_VERDEFNUM, {SYMBOL_VERSION}},
        {DT_VERSYM, {sections[VERSYM].sh_addr}},
        {DT_NULL, {0}},
    };
    add_structures(&writer->file, entries, sizeof entries, ELF_T_DYN);
}

static void add_contents(struct writer *writer, enum section_index index)
{
    struct bytes *file = &writer->file;
    switch (index) {
    case TEXT:
        vdso_add_text(&writer->code, file);
        break;
    case DYNSYM:
        add_symbols(writer);
        break;
    case HASH:
        add_hash(writer);
        break;
    case VERSYM:
        add_symbol_versions(writer);
        break;
    case VERDEF:
        add_version(writer, VER_NDX_GLOBAL, writer->soname);
        add_version(writer, SYMBOL_VERSION, add_string(writer, writer->code.arch->vdso->version));
        break;
    case STRINGS:
        bytes_add(file, writer->strings.data, writer->strings.size);
        break;
    case DYNAMIC:
        add_dynamic(writer);
        break;
    case EH_FRAME:
        vdso_add_eh_frame(&writer->code, file);
        break;
    default:
        vdso_add_eh_frame_hdr(&writer->code, file, writer->sections[EH_FRAME].sh_addr);
    }
}

static void add_sections(struct writer *writer)
{
    struct bytes *file = &writer->file;
    for (enum section_index i = TEXT; i < SECTION_LIMIT; i++) {
        writer->sections[i] = section_kinds[i].header;
        writer->sections[i].sh_name = add_string(writer, section_kinds[i].name);
    }
    for (enum section_index i = TEXT; i < SECTION_LIMIT; i++) {
        Elf64_Shdr *header = &writer->sections[i];
        header->sh_flags |= SHF_ALLOC;
        header->sh_addralign = SECTION_ALIGNMENT;
        header->sh_addr = header->sh_offset = file->size;
        add_contents(writer, i);
        header->sh_size = file->size - header->sh_offset;
        bytes_pad_to(file, round_up(file->size, SECTION_ALIGNMENT));
    }
}

static Elf64_Phdr segment_for(uint32_t type, const Elf64_Shdr *section)
{
    return (Elf64_Phdr){type,
                        PF_R,
                        section->sh_offset,
                        section->sh_addr,
                        section->sh_addr,
                        section->sh_size,
                        section->sh_size,
                        SECTION_ALIGNMENT};
}

/** The segment holds the section headers too: debuggers read the whole file from memory. */
static void add_headers(struct writer *writer, uint32_t elf_flags)
{
    const struct arch *arch = writer->code.arch;
    struct bytes *file = &writer->file;
    bool has_tables = writer->code.fde_count > 0;
    const Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                    arch->big_endian ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_DYN,
        .e_machine = arch->elf_machine,
        .e_version = EV_CURRENT,
        .e_phoff = sizeof header,
        .e_shoff = file->size,
        .e_flags = elf_flags,
        .e_ehsize = sizeof header,
        .e_phentsize = sizeof(Elf64_Phdr),
        .e_phnum = has_tables ? SEGMENT_LIMIT : SEGMENT_LIMIT - 1,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = has_tables ? SECTION_LIMIT : EH_FRAME,
        .e_shstrndx = STRINGS,
    };
    add_structures(file, writer->sections, header.e_shnum * sizeof(Elf64_Shdr), ELF_T_SHDR);
    const Elf64_Phdr segments[SEGMENT_LIMIT] = {
        {PT_LOAD, PF_R | PF_X, .p_filesz = file->size, .p_memsz = file->size,
         .p_align = arch->page_size},
        segment_for(PT_DYNAMIC, &writer->sections[DYNAMIC]),
        segment_for(PT_GNU_EH_FRAME, &writer->sections[EH_FRAME_HDR]),
    };
    memcpy(file->data, &header, sizeof header);
    translate(file, 0, sizeof header, ELF_T_EHDR);
    memcpy(file->data + sizeof header, segments, header.e_phnum * sizeof *segments);
    translate(file, sizeof header, header.e_phnum * sizeof *segments, ELF_T_PHDR);
}

bool image_add_vdso(struct image *image, struct error *error)
{
    const struct arch *arch = image->arch;
    if (!arch->vdso)
        return true;
    elf_version(EV_CURRENT);
    struct writer writer = {.code.arch = arch, .file.big_endian = arch->big_endian};
    bytes_pad_to(&writer.file, sizeof(Elf64_Ehdr) + SEGMENT_LIMIT * sizeof(Elf64_Phdr));
    add_string(&writer, "");
    writer.soname = add_string(&writer, VDSO_NAME);
    add_sections(&writer);
    add_headers(&writer, arch->elf_flags);

    struct module module;
    bool ok = module_read_elf(&module, &image->arena, VDSO_NAME,
                              arena_copy(&image->arena, writer.file.data, writer.file.size),
                              writer.file.size, image->layout.vdso_address, error) &&
              image_add_module(image, &module, error);
    if (ok)
        image->vdso = &image->modules[image->module_count - 1];
    bytes_deinit(&writer.file);
    bytes_deinit(&writer.strings);
    return ok;
}
