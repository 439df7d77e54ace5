#include "emulated/core/core_file.h"

#include "emulated/arch/core_notes.h"
#include "emulated/core/core_notes.h"
#include "emulated/image/foreign_file.h"
#include "support/endian.h"
#include "support/text.h"

#include <gelf.h>
#include <stdlib.h>

enum {
    /** Linux writes one. */
    NOTE_SEGMENT_LIMIT = 16,
};

struct reader {
    struct core_file *core;
    Elf *elf;
    const uint8_t *bytes;
    size_t size;
    struct place place;
    struct error *error;
};

/** libelf writes to its buffer only when asked to change something. */
static Elf *open_in_place(const uint8_t *bytes, size_t size)
{
    elf_version(EV_CURRENT);
    return elf_memory((char *)bytes, size);
}

/** Returns the offset of the next note, or 0 if there is none at `offset`. */
static size_t read_note(Elf_Data *data, size_t offset, struct core_note *note)
{
    GElf_Nhdr header;
    size_t name = 0;
    size_t value = 0;
    size_t next = data ? gelf_getnote(data, offset, &header, &name, &value) : 0;
    if (next == 0)
        return 0;
    const char *bytes = data->d_buf;
    bool is_named = header.n_namesz > 0 && bytes[name + header.n_namesz - 1] == '\0';
    *note = (struct core_note){is_named ? bytes + name : "", header.n_type,
                               (const uint8_t *)bytes + value, header.n_descsz};
    return next;
}

static Elf_Data *notes_of(Elf *elf, const GElf_Phdr *header)
{
    return elf_getdata_rawchunk(elf, (int64_t)header->p_offset, header->p_filesz, ELF_T_NHDR);
}

static bool damaged(const struct reader *reader, const char *part)
{
    return FAIL_AT(reader->error, reader->place, "damaged core file: cannot read its %s", part);
}

static bool require_bytes(const struct reader *reader, uint64_t offset, uint64_t size)
{
    if (size == 0 || (offset <= reader->size && size <= reader->size - offset))
        return true;
    return FAIL_AT(reader->error, reader->place,
                   "truncated core file: it has %zu bytes, and needs at least %lu; check "
                   "`ulimit -c` and the free space where it was written",
                   reader->size, offset + size < offset ? UINT64_MAX : offset + size);
}

static bool read_header(const struct reader *reader)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(reader->elf, &header))
        return damaged(reader, "header");
    if (header.e_type != ET_CORE)
        return FAIL_AT(reader->error, reader->place, "not a core file: it is %s",
                       header.e_type == ET_REL ? "an object file" : "a program or a library");
    const struct arch *arch = reader->core->arch = arch_of_elf_file(reader->bytes, reader->size);
    if (!arch || !arch->core_notes)
        return FAIL_AT(reader->error, reader->place,
                       "a core file of an unsupported architecture (%s)",
                       elf_machine_text(header.e_ident, header.e_machine).text);
    uint8_t os_abi = header.e_ident[EI_OSABI];
    const char *system = foreign_system_name(os_abi);
    if (os_abi != ELFOSABI_NONE && os_abi != ELFOSABI_LINUX &&
        os_abi != arch->core_notes->own_os_abi)
        return FAIL_AT(reader->error, reader->place,
                       "not a Linux core file: it is from %s (OS ABI %u)",
                       system ? system : "another system", os_abi);
    // A count that does not fit the header is in a section header, at the very end of the file.
    return require_bytes(reader, header.e_phoff,
                         gelf_fsize(reader->elf, ELF_T_PHDR, header.e_phnum, EV_CURRENT)) &&
           (header.e_phnum != PN_XNUM ||
            require_bytes(reader, header.e_shoff,
                          gelf_fsize(reader->elf, ELF_T_SHDR, 1, EV_CURRENT)));
}

static bool read_notes(const struct reader *reader, const GElf_Phdr *header)
{
    Elf_Data *data = notes_of(reader->elf, header);
    struct core_note note;
    for (size_t next = 0; (next = read_note(data, next, &note)) != 0;) {
        const char *part = core_take_note(reader->core, &note);
        if (part)
            return damaged(reader, part);
    }
    return true;
}

static bool add_segment(const struct reader *reader, const GElf_Phdr *header)
{
    if (header->p_filesz > header->p_memsz || header->p_vaddr + header->p_memsz < header->p_vaddr)
        return damaged(reader, "segments");
    *VECTOR_ADD(&reader->core->segments) = (struct core_segment){
        .start = header->p_vaddr,
        .end = header->p_vaddr + header->p_memsz,
        .access = access_of_elf_flags(header->p_flags),
        .bytes = header->p_filesz ? reader->bytes + header->p_offset : NULL,
        .size = header->p_filesz,
    };
    return true;
}

static bool read_program_headers(const struct reader *reader)
{
    size_t count = 0;
    size_t note_count = 0;
    if (elf_getphdrnum(reader->elf, &count) != 0 || count > INT32_MAX)
        return damaged(reader, "program headers");
    for (int i = 0; i < (int)count; i++) {
        GElf_Phdr header;
        if (!gelf_getphdr(reader->elf, i, &header) ||
            (header.p_type == PT_NOTE && ++note_count > NOTE_SEGMENT_LIMIT))
            return damaged(reader, "program headers");
        if (!require_bytes(reader, header.p_offset, header.p_filesz) ||
            (header.p_type == PT_NOTE && !read_notes(reader, &header)) ||
            (header.p_type == PT_LOAD && header.p_memsz && !add_segment(reader, &header)))
            return false;
    }
    return reader->core->threads.count > 0 ||
           FAIL_AT(reader->error, reader->place,
                   "not the core file of a Linux process: no note has a thread's registers");
}

static int by_start(const void *left, const void *right)
{
    const struct core_segment *a = left;
    const struct core_segment *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static bool order_segments(const struct reader *reader)
{
    struct core_segment *segments = reader->core->segments.items;
    size_t count = reader->core->segments.count;
    if (count == 0)
        return damaged(reader, "segments");
    qsort(segments, count, sizeof *segments, by_start);
    for (size_t i = 1; i < count; i++)
        if (segments[i].start < segments[i - 1].end)
            return damaged(reader, "segments, which overlap");
    return true;
}

bool core_file_read(struct core_file *core, const char *name, const uint8_t *bytes, size_t size,
                    struct error *error)
{
    *core = (struct core_file){0};
    struct reader reader = {core, NULL, bytes, size, {.file = name}, error};
    if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return FAIL_AT(error, reader.place, "not a Linux core file: it is %s",
                       kind_in_place_of_elf(bytes, size));
    if (!require_bytes(&reader, 0, sizeof(Elf64_Ehdr)))
        return false;
    reader.elf = open_in_place(bytes, size);
    bool ok = read_header(&reader) && read_program_headers(&reader) && order_segments(&reader);
    elf_end(reader.elf);
    return ok;
}

void core_file_deinit(struct core_file *core)
{
    free(core->threads.items);
    free(core->segments.items);
    free(core->files.items);
    arena_deinit(&core->arena);
}

static int holds_address(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct core_segment *segment = item;
    return (address >= segment->end) - (address < segment->start);
}

const struct core_segment *core_segment_at(const struct core_file *core, uint64_t address)
{
    return bsearch(&address, core->segments.items, core->segments.count,
                   sizeof *core->segments.items, holds_address);
}

const uint8_t *core_bytes_at(const struct core_file *core, uint64_t address, size_t *available)
{
    const struct core_segment *segment = core_segment_at(core, address);
    bool is_held = segment && address - segment->start < segment->size;
    *available = is_held ? segment->size - (address - segment->start) : 0;
    return is_held ? segment->bytes + (address - segment->start) : NULL;
}

bool core_word_at(const struct core_file *core, uint64_t address, uint64_t *word)
{
    size_t available = 0;
    const uint8_t *bytes = core_bytes_at(core, address, &available);
    if (available < core->arch->word_size)
        return false;
    *word = load_word(bytes, core->arch->word_size, core->arch->big_endian);
    return true;
}

bool core_has_elf_at(const struct core_file *core, uint64_t address)
{
    size_t available = 0;
    const uint8_t *bytes = core_bytes_at(core, address, &available);
    return available >= sizeof(Elf64_Ehdr) && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

static const char *build_id_in(Elf_Data *notes, struct arena *arena)
{
    struct core_note note;
    for (size_t next = 0; (next = read_note(notes, next, &note)) != 0;)
        if (note.type == NT_GNU_BUILD_ID && strcmp(note.owner, ELF_NOTE_GNU) == 0)
            return arena_hex(arena, note.bytes, note.size);
    return NULL;
}

const char *core_build_id_at(const struct core_file *core, struct arena *arena, uint64_t address)
{
    if (!core_has_elf_at(core, address))
        return NULL;
    // Linkers put the note in the first page, which is all that the kernel dumps of a module.
    size_t size = 0;
    const uint8_t *bytes = core_bytes_at(core, address, &size);
    size = size < core->arch->page_size ? size : core->arch->page_size;
    uint8_t *page = memcpy(allocate(size, 1), bytes, size);
    Elf *elf = open_in_place(page, size);
    const char *id = NULL;
    GElf_Phdr header;
    for (int i = 0; !id && gelf_getphdr(elf, i, &header); i++)
        if (header.p_type == PT_NOTE)
            id = build_id_in(notes_of(elf, &header), arena);
    elf_end(elf);
    free(page);
    return id;
}
