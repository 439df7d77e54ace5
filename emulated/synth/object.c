#include "emulated/synth/object.h"

#include "emulated/synth/asm_text.h"
#include "emulated/synth/seh_text.h"
#include "support/alloc.h"
#include "support/text.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    Elf *elf;
    struct object *object;
    const struct arch *arch;
    uint64_t mode;
    struct arena *arena;
    struct error *error;
    /** As many as the file has room for. Only tables that overlap could hold more. */
    size_t relocation_limit;
};

static bool unreadable(const struct reader *reader)
{
    return FAIL_AT(reader->error, reader->object->source->place,
                   "cannot read what the assembler made of this");
}

static enum section_role role_of(const char *name, const GElf_Shdr *header)
{
    if (!(header->sh_flags & SHF_ALLOC) || header->sh_type == SHT_NOTE)
        return ROLE_UNUSED;
    if (strcmp(name, SEH_SECTION) == 0)
        return ROLE_SEH;
    if (starts_with(name, ".ARM.exidx"))
        return ROLE_EHABI_INDEX;
    if (starts_with(name, ".ARM.extab"))
        return ROLE_EHABI_ENTRIES;
    if (strcmp(name, ".eh_frame") == 0)
        return header->sh_type == SHT_NOBITS ? ROLE_UNUSED : ROLE_FRAMES;
    if (header->sh_flags & SHF_EXECINSTR)
        return strcmp(name, ".text") == 0 ? ROLE_TEXT : ROLE_FRAGMENT;
    return ROLE_DATA;
}

static bool read_section(const struct reader *reader, size_t index, size_t names)
{
    struct object *object = reader->object;
    Elf_Scn *handle = elf_getscn(reader->elf, index);
    GElf_Shdr header;
    const char *name =
        gelf_getshdr(handle, &header) ? elf_strptr(reader->elf, names, header.sh_name) : NULL;
    Elf_Data *data = elf_rawdata(handle, NULL);
    if (!name || !data)
        return unreadable(reader);
    struct object_section *section = &object->sections[index];
    *section = (struct object_section){
        .name = arena_string(reader->arena, name),
        .role = role_of(name, &header),
        .bytes = data->d_buf ? arena_copy(reader->arena, data->d_buf, data->d_size) : NULL,
        .size = header.sh_size,
        .alignment = header.sh_addralign ? header.sh_addralign : 1,
        .mode = reader->mode,
    };
    if (section->role == ROLE_TEXT && object->text)
        section->role = ROLE_FRAGMENT;
    if (section->role == ROLE_TEXT)
        object->text = section;
    return section->alignment <= SECTION_ALIGNMENT_LIMIT ||
           FAIL_AT(reader->error, object->source->place,
                   "%s is aligned to %zu bytes; the limit is %d", name, section->alignment,
                   SECTION_ALIGNMENT_LIMIT);
}

static bool read_sections(const struct reader *reader)
{
    struct object *object = reader->object;
    size_t names = 0;
    if (elf_getshdrnum(reader->elf, &object->section_count) != 0 ||
        elf_getshdrstrndx(reader->elf, &names) != 0)
        return unreadable(reader);
    object->sections =
        arena_allocate(reader->arena, object->section_count, sizeof *object->sections);
    size_t room = OBJECT_SIZE_LIMIT;
    for (size_t i = 1; i < object->section_count; i++) {
        if (!read_section(reader, i, names))
            return false;
        size_t size = object->sections[i].role == ROLE_UNUSED ? 0 : object->sections[i].size;
        if (size > room)
            return FAIL_AT(reader->error, object->source->place,
                           "this function's code and data pass the limit of %d MiB",
                           OBJECT_SIZE_LIMIT >> 20);
        room -= size;
    }
    return (object->text && object->text->size) ||
           FAIL_AT(reader->error, object->source->place, "there is no instruction in .text");
}

/** Marks come before the other symbols at their place. */
static int by_place(const void *left, const void *right)
{
    const struct object_symbol *a = *(struct object_symbol *const *)left;
    const struct object_symbol *b = *(struct object_symbol *const *)right;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    return a->value != b->value ? (a->value < b->value ? -1 : 1) : b->is_mark - a->is_mark;
}

/** Gives each symbol the mode of the mark before it, and each section that of its start. */
static void find_modes(const struct reader *reader, struct object_symbol *symbols, size_t count)
{
    const struct arch *arch = reader->arch;
    struct object_symbol **sorted =
        (struct object_symbol **)arena_allocate(reader->arena, count + 1, sizeof(void *));
    size_t placed = 0;
    for (size_t i = 0; i < count; i++)
        if (symbols[i].section)
            sorted[placed++] = &symbols[i];
    qsort((void *)sorted, placed, sizeof(void *), by_place);
    for (size_t i = 0; i < placed; i++) {
        struct object_symbol *symbol = sorted[i];
        symbol->mode =
            i && sorted[i - 1]->section == symbol->section ? sorted[i - 1]->mode : reader->mode;
        for (size_t j = 0; j < COUNT_OF(arch->mode_symbols); j++)
            if (starts_with(symbol->name, arch->mode_symbols[j]))
                symbol->mode = j ? arch->mode_mask : 0;
        if (symbol->value == 0)
            reader->object->sections[symbol->section - reader->object->sections].mode =
                symbol->mode;
    }
}

static bool read_symbols(const struct reader *reader, Elf_Data *data, size_t names)
{
    struct object *object = reader->object;
    size_t count = data->d_size / gelf_fsize(reader->elf, ELF_T_SYM, 1, EV_CURRENT);
    struct object_symbol *symbols = arena_allocate(reader->arena, count, sizeof *symbols);
    for (size_t i = 0; i < count; i++) {
        GElf_Sym entry;
        const char *name = gelf_getsym(data, (int)i, &entry)
                               ? elf_strptr(reader->elf, names, entry.st_name)
                               : NULL;
        if (!name)
            return unreadable(reader);
        bool is_placed = entry.st_shndx != SHN_UNDEF && entry.st_shndx < object->section_count;
        const struct object_section *section = is_placed ? &object->sections[entry.st_shndx] : NULL;
        bool is_function = GELF_ST_TYPE(entry.st_info) == STT_FUNC;
        symbols[i] = (struct object_symbol){
            .name = *name || !section ? arena_string(reader->arena, name) : section->name,
            .section = section,
            .value = entry.st_value & ~(is_function ? reader->arch->mode_mask : 0),
            .is_undefined = i > 0 && entry.st_shndx == SHN_UNDEF,
            .is_label = section && *name && *name != '$' && strncmp(name, ".L", 2) != 0 &&
                        GELF_ST_TYPE(entry.st_info) != STT_SECTION,
            .is_mark = section && *name == '$',
            .is_function = is_function,
        };
    }
    if (reader->arch->mode_mask)
        find_modes(reader, symbols, count);
    object->symbols = symbols;
    object->symbol_count = count;
    return true;
}

static bool get_relocation(Elf_Data *data, int index, GElf_Rela *entry)
{
    GElf_Rel bare;
    if (data->d_type == ELF_T_RELA)
        return gelf_getrela(data, index, entry);
    if (!gelf_getrel(data, index, &bare))
        return false;
    *entry = (GElf_Rela){bare.r_offset, bare.r_info, 0};
    return true;
}

static bool read_relocations(const struct reader *reader, Elf_Data *data, size_t target)
{
    struct object *object = reader->object;
    if (target >= object->section_count)
        return unreadable(reader);
    const struct object_section *section = &object->sections[target];
    GElf_Rela entry;
    for (int i = 0; section->role != ROLE_UNUSED && get_relocation(data, i, &entry); i++) {
        if (GELF_R_SYM(entry.r_info) >= object->symbol_count ||
            object->relocation_count == reader->relocation_limit)
            return unreadable(reader);
        const struct object_symbol *symbol = &object->symbols[GELF_R_SYM(entry.r_info)];
        uint32_t type = (uint32_t)GELF_R_TYPE(entry.r_info);
        // R_ARM_NONE only asks a linker to keep a personality routine. Nothing is thrown here.
        if (section->role == ROLE_EHABI_ENTRIES ||
            (section->role == ROLE_EHABI_INDEX && type == R_ARM_NONE))
            continue;
        const struct relocation_kind *kind = relocation_kind(reader->arch, type);
        if (!kind && GELF_R_SYM(entry.r_info) == STN_UNDEF)
            return FAIL_AT(reader->error, object->source->place,
                           "this 'asm' needs relocation type %u, which truestack does not link; "
                           "it relaxes nothing, so it cannot align code that asks to be relaxed",
                           type);
        if (!kind)
            return FAIL_AT(reader->error, asm_text_place_of_symbol(object->source, symbol->name),
                           "this use of '%.80s' needs relocation type %u, which truestack does not "
                           "link; there is no GOT and no thread-local storage",
                           symbol->name, type);
        if (entry.r_offset > section->size || kind->size > section->size - entry.r_offset)
            return unreadable(reader);
        if (data->d_type == ELF_T_REL && section->bytes)
            entry.r_addend = relocation_addend(kind, reader->arch, section->bytes + entry.r_offset);
        object->relocations[object->relocation_count++] = (struct object_relocation){
            section, entry.r_offset, kind, symbol, entry.r_addend, .stub = 0};
    }
    return true;
}

/** Reads every section of one type: the symbol table, or the relocations. */
static bool read_tables(const struct reader *reader, uint32_t type)
{
    for (Elf_Scn *handle = NULL; (handle = elf_nextscn(reader->elf, handle)) != NULL;) {
        GElf_Shdr header;
        if (!gelf_getshdr(handle, &header) || header.sh_type != type)
            continue;
        Elf_Data *data = elf_getdata(handle, NULL);
        if (!data)
            return unreadable(reader);
        if (type == SHT_SYMTAB ? !read_symbols(reader, data, header.sh_link)
                               : !read_relocations(reader, data, header.sh_info))
            return false;
    }
    return true;
}

bool object_read(struct object *object, uint8_t *file, size_t size, const struct arch *arch,
                 uint64_t mode, struct arena *arena, struct error *error)
{
    elf_version(EV_CURRENT);
    struct reader reader = {elf_memory((char *)file, size), object, arch, mode, arena, error,
                            size / (2UL * arch->word_size)};
    object->relocations =
        arena_allocate(arena, reader.relocation_limit, sizeof *object->relocations);
    bool ok = read_sections(&reader) && read_tables(&reader, SHT_SYMTAB) &&
              read_tables(&reader, SHT_RELA) && read_tables(&reader, SHT_REL);
    elf_end(reader.elf);
    return ok;
}
