#include "emulated/library/linkage.h"

#include "emulated/image/foreign_file.h"
#include "support/endian.h"
#include "support/file.h"

#include <gelf.h>
#include <stdlib.h>

enum {
    FILE_SIZE_LIMIT = 1 << 30,
    /** SHT_RELR, which older headers lack. */
    SECTION_PACKED_RELATIVE = 19,
    VERSION_HIDDEN = 0x8000,
};

struct reader {
    Elf *elf;
    struct linkage *linkage;
    struct arena *arena;
    size_t text_section;
    /** The dynamic symbols are the first of the linkage's. */
    size_t dynamic_count;
};

/** Gives the contents of the next section of a type, or NULL in `*section` after the last. */
static Elf_Data *next_section(const struct reader *reader, uint32_t type, Elf_Scn **section,
                              GElf_Shdr *header)
{
    while ((*section = elf_nextscn(reader->elf, *section)) != NULL)
        if (gelf_getshdr(*section, header) && header->sh_type == type)
            return elf_getdata(*section, NULL);
    return NULL;
}

static size_t find_text_section(Elf *elf)
{
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && strcmp(name, ".text") == 0)
            return elf_ndxscn(section);
    }
    return SIZE_MAX;
}

/** libelf's strings die with it, so the whole table is copied, once. */
static const char *copy_strings(const struct reader *reader, size_t index, size_t *size)
{
    Elf_Data *data = elf_rawdata(elf_getscn(reader->elf, index), NULL);
    *size = data && data->d_buf ? data->d_size : 0;
    return *size ? arena_copy(reader->arena, data->d_buf, *size) : NULL;
}

static bool read_symbols(const struct reader *reader, uint32_t table_type)
{
    Elf_Scn *table = NULL;
    Elf_Scn *version_table = NULL;
    GElf_Shdr header;
    Elf_Data *versions = table_type == SHT_DYNSYM
                             ? next_section(reader, SHT_GNU_versym, &version_table, &header)
                             : NULL;
    Elf_Data *data = next_section(reader, table_type, &table, &header);
    if (!data)
        return !table;
    size_t names_size = 0;
    const char *names = copy_strings(reader, header.sh_link, &names_size);
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        if (entry.st_name >= names_size)
            return false;
        GElf_Versym version = 0;
        if (versions)
            gelf_getversym(versions, i, &version);
        int type = GELF_ST_TYPE(entry.st_info);
        // SPARC lists the global registers that it uses as undefined symbols.
        bool is_address = type < STT_LOPROC && type != STT_FILE;
        const char *name = is_address ? names + entry.st_name : "";
        *VECTOR_ADD(&reader->linkage->symbols) = (struct linkage_symbol){
            .name = name,
            .value = entry.st_value,
            .entry_offset =
                header.sh_offset + gelf_fsize(reader->elf, ELF_T_SYM, (size_t)i, EV_CURRENT),
            .is_import = *name && entry.st_shndx == SHN_UNDEF,
            .is_weak = GELF_ST_BIND(entry.st_info) == STB_WEAK,
            .is_local = GELF_ST_BIND(entry.st_info) == STB_LOCAL,
            .is_absolute = entry.st_shndx == SHN_ABS,
            .is_indirect = type == STT_GNU_IFUNC,
            .is_thread_local = type == STT_TLS,
            .is_old_version = version & VERSION_HIDDEN,
            .is_in_text = entry.st_shndx == reader->text_section,
        };
    }
    return true;
}

static bool read_entry(Elf_Data *data, int index, GElf_Rela *entry)
{
    GElf_Rel plain;
    if (data->d_type == ELF_T_RELA)
        return gelf_getrela(data, index, entry);
    if (!gelf_getrel(data, index, &plain))
        return false;
    *entry = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return true;
}

static bool read_relocations(const struct reader *reader, uint32_t table_type)
{
    struct linkage *linkage = reader->linkage;
    Elf_Scn *section = NULL;
    GElf_Shdr header;
    size_t limit = linkage->file_size / gelf_fsize(reader->elf, ELF_T_REL, 1, EV_CURRENT);
    for (Elf_Data *data; (data = next_section(reader, table_type, &section, &header)) != NULL;) {
        GElf_Rela entry;
        for (int i = 0; (header.sh_flags & SHF_ALLOC) && read_entry(data, i, &entry); i++) {
            size_t symbol = GELF_R_SYM(entry.r_info);
            // Only tables that overlap could hold more than the file has room for.
            if ((symbol && symbol >= reader->dynamic_count) || linkage->relocations.count > limit)
                return false;
            *VECTOR_ADD(&linkage->relocations) = (struct linkage_relocation){
                entry.r_offset, entry.r_addend, symbol ? symbol : SIZE_MAX,
                (uint32_t)GELF_R_TYPE(entry.r_info), table_type == SHT_REL};
        }
    }
    return !section;
}

/** An even word is a place. An odd one is a bitmap of the words that come next. */
static bool read_packed_relocations(const struct reader *reader)
{
    struct linkage *linkage = reader->linkage;
    Elf_Scn *section = NULL;
    GElf_Shdr header;
    next_section(reader, SECTION_PACKED_RELATIVE, &section, &header);
    Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
    size_t word_size = linkage->arch->word_size;
    uint64_t next = 0;
    for (size_t at = 0; data && at + word_size <= data->d_size; at += word_size) {
        uint64_t word =
            load_word((uint8_t *)data->d_buf + at, word_size, linkage->arch->big_endian);
        bool is_bitmap = word & 1;
        next = is_bitmap ? next : word;
        for (uint64_t rest = is_bitmap ? word >> 1 : 1; rest; rest &= rest - 1)
            *VECTOR_ADD(&linkage->relative_places) =
                next + word_size * (uint64_t)__builtin_ctzl(rest);
        next += is_bitmap ? (8 * word_size - 1) * word_size : word_size;
        if (linkage->relative_places.count > linkage->file_size / word_size)
            return false;
    }
    return !section || data;
}

static bool read_tls(const struct reader *reader)
{
    struct linkage *linkage = reader->linkage;
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(reader->elf, i, &header); i++) {
        if (header.p_type != PT_TLS)
            continue;
        linkage->tls.offset = header.p_filesz ? header.p_offset : 0;
        linkage->tls.file_size = header.p_filesz;
        linkage->tls.size = header.p_memsz;
        linkage->tls.alignment = header.p_align;
    }
    return linkage->tls.file_size <= linkage->tls.size &&
           linkage->tls.offset <= linkage->file_size &&
           linkage->tls.file_size <= linkage->file_size - linkage->tls.offset;
}

static bool read_tables(struct reader *reader)
{
    reader->text_section = find_text_section(reader->elf);
    if (!read_symbols(reader, SHT_DYNSYM))
        return false;
    reader->dynamic_count = reader->linkage->symbols.count;
    return read_symbols(reader, SHT_SYMTAB) &&
           (reader->linkage->is_object ||
            (read_relocations(reader, SHT_RELA) && read_relocations(reader, SHT_REL) &&
             read_packed_relocations(reader) && read_tls(reader)));
}

static bool read_header(const struct reader *reader, struct place place, struct error *error)
{
    struct linkage *linkage = reader->linkage;
    GElf_Ehdr header;
    if (!gelf_getehdr(reader->elf, &header))
        return FAIL_AT(error, place, "it is %s",
                       kind_in_place_of_elf(linkage->file, linkage->file_size));
    linkage->arch = arch_by_elf_machine(header.e_machine);
    linkage->is_object = header.e_type == ET_REL;
    if (!linkage->arch ||
        gelf_fsize(reader->elf, ELF_T_ADDR, 1, EV_CURRENT) != linkage->arch->word_size ||
        linkage->arch->big_endian != (header.e_ident[EI_DATA] == ELFDATA2MSB))
        return FAIL_AT(error, place,
                       "an ELF file for an unsupported architecture (%s); `truestack list` "
                       "shows the supported ones",
                       elf_machine_text(header.e_ident, header.e_machine).text);
    linkage->is_program = header.e_type == ET_EXEC;
    if (header.e_type != ET_DYN && !linkage->is_object && !linkage->is_program)
        return FAIL_AT(error, place, "neither a shared library nor an object file");
    if (!linkage->arch->linking)
        return FAIL_UNSUPPORTED(error, place, "libraries cannot be loaded on %s",
                                linkage->arch->name);
    return elf_nextscn(reader->elf, NULL) ||
           FAIL_AT(error, place,
                   "its section headers are missing; is the file truncated, or stripped of them?");
}

/** Passes over the archive's tables. NULL if it has no object. */
static Elf *first_object(Elf *archive)
{
    Elf *member = NULL;
    for (Elf_Cmd command = ELF_C_READ_MMAP;
         (member = elf_begin(-1, command, archive)) && elf_kind(member) != ELF_K_ELF;
         elf_end(member))
        command = elf_next(member);
    return member;
}

bool linkage_parse(struct linkage *linkage, struct arena *arena, const char *name,
                   const uint8_t *file, size_t size, struct error *error)
{
    *linkage = (struct linkage){.file = file, .file_size = size};
    // libelf may write to its buffer.
    char *copy = memcpy(allocate(size, 1), file, size);
    elf_version(EV_CURRENT);
    Elf *whole = elf_memory(copy, size);
    linkage->is_archive = elf_kind(whole) == ELF_K_AR;
    struct reader reader = {linkage->is_archive ? first_object(whole) : whole, linkage,
                            .arena = arena};
    struct place place = {.file = name};
    bool ok = read_header(&reader, place, error) &&
              (read_tables(&reader) ||
               FAIL_AT(error, place,
                       "truncated or damaged ELF file: cannot read its symbols or relocations"));
    if (linkage->is_archive)
        elf_end(reader.elf);
    elf_end(whole);
    free(copy);
    return ok;
}

bool linkage_read(struct linkage *linkage, struct arena *arena, const char *path,
                  struct error *error)
{
    uint8_t *file = NULL;
    size_t size = 0;
    *linkage = (struct linkage){0};
    return file_read(arena, path, FILE_SIZE_LIMIT, &file, &size, error) &&
           linkage_parse(linkage, arena, path, file, size, error) &&
           (!linkage->is_program ||
            FAIL_AT(error, (struct place){.file = path},
                    "a program, not a library; to check one of its functions, run it with --stop"));
}

void linkage_deinit(struct linkage *linkage)
{
    free(linkage->symbols.items);
    free(linkage->relocations.items);
    free(linkage->relative_places.items);
    *linkage = (struct linkage){0};
}

const struct linkage_symbol *linkage_definition(const struct linkage *linkage, const char *name)
{
    const struct linkage_symbol *found = NULL;
    for (size_t i = 0; i < linkage->symbols.count; i++) {
        const struct linkage_symbol *symbol = &linkage->symbols.items[i];
        if (symbol->is_import || symbol->is_absolute || strcmp(symbol->name, name) != 0)
            continue;
        if (!symbol->is_local && !symbol->is_old_version)
            return symbol;
        found = found ? found : symbol;
    }
    return found;
}

bool linkage_imports(const struct linkage *linkage, const char *name)
{
    for (size_t i = 0; i < linkage->symbols.count; i++)
        if (linkage->symbols.items[i].is_import &&
            strcmp(linkage->symbols.items[i].name, name) == 0)
            return true;
    return false;
}
