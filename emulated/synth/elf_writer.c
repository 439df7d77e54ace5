#include "emulated/synth/elf_writer.h"

#include "emulated/synth/eh_frame.h"

#include <elf.h>
#include <string.h>

/** In the file's order. Those before SYMTAB are loaded, in one segment with the headers. */
enum section_index {
    BUILD_ID = 1,
    TEXT,
    EH_FRAME_HDR,
    EH_FRAME,
    SYMTAB,
    STRTAB,
    SHSTRTAB,
    SECTION_COUNT,
};

enum {
    SEGMENT_COUNT = 4,
    HEADERS_SIZE = sizeof(Elf64_Ehdr) + SEGMENT_COUNT * sizeof(Elf64_Phdr),
    BUILD_ID_SIZE = 16,
};

static const struct section_kind {
    const char *name;
    uint32_t type;
    uint32_t flags;
    uint32_t alignment;
    uint32_t link;
    uint32_t info;
    uint32_t entry_size;
} kinds[SECTION_COUNT] = {
    {.name = ""},
    [BUILD_ID] = {".note.gnu.build-id", SHT_NOTE, SHF_ALLOC, .alignment = 4},
    [TEXT] = {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, .alignment = 16},
    [EH_FRAME_HDR] = {".eh_frame_hdr", SHT_PROGBITS, SHF_ALLOC, .alignment = 4},
    [EH_FRAME] = {".eh_frame", SHT_PROGBITS, SHF_ALLOC, .alignment = 8},
    // `info` is the first global symbol.
    [SYMTAB] = {".symtab", SHT_SYMTAB, .alignment = 8, .link = STRTAB, .info = 1,
                .entry_size = sizeof(Elf64_Sym)},
    [STRTAB] = {".strtab", SHT_STRTAB, .alignment = 1},
    [SHSTRTAB] = {".shstrtab", SHT_STRTAB, .alignment = 1},
};

struct extent {
    size_t start;
    size_t end;
};

struct writer {
    struct bytes *file;
    const struct arch *arch;
    uint64_t base;
    struct extent sections[SECTION_COUNT];
};

/** Sets a member of the `type` that lies at offset `at` of the file. */
#define SET(writer, at, type, member, value)                                                       \
    bytes_set_word((writer)->file, (at) + offsetof(type, member), sizeof((type){0}.member), value)

/** Adds zeroes for SET to fill, and returns their offset. */
static size_t reserve(struct writer *writer, size_t size)
{
    bytes_pad_to(writer->file, writer->file->size + size);
    return writer->file->size - size;
}

static void begin_section(struct writer *writer, enum section_index index)
{
    bytes_pad_to(writer->file, round_up(writer->file->size, kinds[index].alignment));
    writer->sections[index].start = writer->file->size;
}

static void end_section(struct writer *writer, enum section_index index)
{
    writer->sections[index].end = writer->file->size;
}

static void add_string(struct writer *writer, const char *string)
{
    bytes_add(writer->file, string, strlen(string) + 1);
}

static void add_blank_build_id(struct writer *writer)
{
    begin_section(writer, BUILD_ID);
    size_t at = reserve(writer, sizeof(Elf64_Nhdr));
    SET(writer, at, Elf64_Nhdr, n_namesz, sizeof ELF_NOTE_GNU);
    SET(writer, at, Elf64_Nhdr, n_descsz, BUILD_ID_SIZE);
    SET(writer, at, Elf64_Nhdr, n_type, NT_GNU_BUILD_ID);
    add_string(writer, ELF_NOTE_GNU);
    reserve(writer, BUILD_ID_SIZE);
    end_section(writer, BUILD_ID);
}

/** The 128-bit FNV-1a hash of the whole file. */
static void set_build_id(struct writer *writer)
{
    const __uint128_t prime = (__uint128_t)1 << 88 | 0x13b;
    __uint128_t hash = (__uint128_t)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
    for (size_t i = 0; i < writer->file->size; i++)
        hash = (hash ^ writer->file->data[i]) * prime;
    memcpy(writer->file->data + writer->sections[BUILD_ID].end - BUILD_ID_SIZE, &hash,
           BUILD_ID_SIZE);
}

static void add_symbols(struct writer *writer, const struct routine *routines, size_t count)
{
    uint64_t text = writer->base + writer->sections[TEXT].start;
    begin_section(writer, SYMTAB);
    reserve(writer, sizeof(Elf64_Sym));
    size_t name = 1;
    for (size_t i = 0; i < count; i++) {
        size_t at = reserve(writer, sizeof(Elf64_Sym));
        SET(writer, at, Elf64_Sym, st_name, name);
        SET(writer, at, Elf64_Sym, st_info, ELF64_ST_INFO(STB_GLOBAL, STT_FUNC));
        SET(writer, at, Elf64_Sym, st_shndx, TEXT);
        SET(writer, at, Elf64_Sym, st_value, text + routines[i].start);
        SET(writer, at, Elf64_Sym, st_size, routines[i].end - routines[i].start);
        name += strlen(routines[i].name) + 1;
    }
    end_section(writer, SYMTAB);

    begin_section(writer, STRTAB);
    add_string(writer, "");
    for (size_t i = 0; i < count; i++)
        add_string(writer, routines[i].name);
    end_section(writer, STRTAB);
}

/** Adds the sections' names and their headers, and returns the offset of the headers. */
static size_t add_section_headers(struct writer *writer)
{
    begin_section(writer, SHSTRTAB);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        add_string(writer, kinds[i].name);
    end_section(writer, SHSTRTAB);

    bytes_pad_to(writer->file, round_up(writer->file->size, WORD_SIZE));
    size_t first = writer->file->size;
    size_t name = 0;
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const struct section_kind *kind = &kinds[i];
        struct extent extent = writer->sections[i];
        size_t at = reserve(writer, sizeof(Elf64_Shdr));
        SET(writer, at, Elf64_Shdr, sh_name, name);
        SET(writer, at, Elf64_Shdr, sh_type, kind->type);
        SET(writer, at, Elf64_Shdr, sh_flags, kind->flags);
        if (kind->flags & SHF_ALLOC)
            SET(writer, at, Elf64_Shdr, sh_addr, writer->base + extent.start);
        SET(writer, at, Elf64_Shdr, sh_offset, extent.start);
        SET(writer, at, Elf64_Shdr, sh_size, extent.end - extent.start);
        SET(writer, at, Elf64_Shdr, sh_link, kind->link);
        SET(writer, at, Elf64_Shdr, sh_info, kind->info);
        SET(writer, at, Elf64_Shdr, sh_addralign, kind->alignment);
        SET(writer, at, Elf64_Shdr, sh_entsize, kind->entry_size);
        name += strlen(kind->name) + 1;
    }
    return first;
}

static void set_program_headers(struct writer *writer)
{
    const struct {
        uint32_t type;
        uint32_t flags;
        struct extent extent;
        uint64_t alignment;
    } segments[SEGMENT_COUNT] = {
        {PT_LOAD, PF_R | PF_X, {0, writer->sections[EH_FRAME].end}, writer->arch->page_size},
        {PT_NOTE, PF_R, writer->sections[BUILD_ID], kinds[BUILD_ID].alignment},
        {PT_GNU_EH_FRAME, PF_R, writer->sections[EH_FRAME_HDR], kinds[EH_FRAME_HDR].alignment},
        {PT_GNU_STACK, PF_R | PF_W, {0, 0}, STACK_ALIGNMENT},
    };
    for (size_t i = 0; i < SEGMENT_COUNT; i++) {
        struct extent extent = segments[i].extent;
        uint64_t address = extent.end ? writer->base + extent.start : 0;
        size_t at = sizeof(Elf64_Ehdr) + i * sizeof(Elf64_Phdr);
        SET(writer, at, Elf64_Phdr, p_type, segments[i].type);
        SET(writer, at, Elf64_Phdr, p_flags, segments[i].flags);
        SET(writer, at, Elf64_Phdr, p_offset, extent.start);
        SET(writer, at, Elf64_Phdr, p_vaddr, address);
        SET(writer, at, Elf64_Phdr, p_paddr, address);
        SET(writer, at, Elf64_Phdr, p_filesz, extent.end - extent.start);
        SET(writer, at, Elf64_Phdr, p_memsz, extent.end - extent.start);
        SET(writer, at, Elf64_Phdr, p_align, segments[i].alignment);
    }
}

static void set_file_header(struct writer *writer, uint64_t entry, size_t section_headers)
{
    uint8_t *identity = writer->file->data;
    memcpy(identity, (const uint8_t[]){ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3}, SELFMAG);
    identity[EI_CLASS] = ELFCLASS64;
    identity[EI_DATA] = writer->arch->big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    identity[EI_VERSION] = EV_CURRENT;
    SET(writer, 0, Elf64_Ehdr, e_type, ET_EXEC);
    SET(writer, 0, Elf64_Ehdr, e_machine, writer->arch->elf_machine);
    SET(writer, 0, Elf64_Ehdr, e_version, EV_CURRENT);
    SET(writer, 0, Elf64_Ehdr, e_entry, entry);
    SET(writer, 0, Elf64_Ehdr, e_phoff, sizeof(Elf64_Ehdr));
    SET(writer, 0, Elf64_Ehdr, e_shoff, section_headers);
    SET(writer, 0, Elf64_Ehdr, e_ehsize, sizeof(Elf64_Ehdr));
    SET(writer, 0, Elf64_Ehdr, e_phentsize, sizeof(Elf64_Phdr));
    SET(writer, 0, Elf64_Ehdr, e_phnum, SEGMENT_COUNT);
    SET(writer, 0, Elf64_Ehdr, e_shentsize, sizeof(Elf64_Shdr));
    SET(writer, 0, Elf64_Ehdr, e_shnum, SECTION_COUNT);
    SET(writer, 0, Elf64_Ehdr, e_shstrndx, SHSTRTAB);
}

uint64_t elf_write(struct bytes *file, uint64_t base, const struct code *code,
                   const struct routine *routines, size_t count)
{
    struct writer writer = {.file = file, .arch = code->arch, .base = base};
    file->big_endian = code->arch->big_endian;
    reserve(&writer, HEADERS_SIZE);
    add_blank_build_id(&writer);

    begin_section(&writer, TEXT);
    bytes_add(file, code->text.data, code->text.size);
    end_section(&writer, TEXT);
    size_t text = writer.sections[TEXT].start;

    struct eh_frame_places places = eh_frame_write(file, text, code, routines, count);
    writer.sections[EH_FRAME_HDR] = (struct extent){places.header, places.frames};
    writer.sections[EH_FRAME] = (struct extent){places.frames, file->size};

    add_symbols(&writer, routines, count);
    size_t section_headers = add_section_headers(&writer);
    set_program_headers(&writer);
    set_file_header(&writer, base + text + routines[0].start, section_headers);
    set_build_id(&writer);
    return base + text;
}
