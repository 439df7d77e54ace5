/* Reads only the program headers, as ld.so does: a file need have no sections. */
#include "emulated/image/library_search.h"

#include <gelf.h>

/** NULL unless a whole string is there. */
static const char *string_at(struct file_view file, uint64_t offset)
{
    return offset < file.size && memchr(file.bytes + offset, 0, file.size - offset)
               ? (const char *)file.bytes + offset
               : NULL;
}

static void add_folder_of(struct text *folders, const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    if (slash)
        text_add(folders, ":%.*s", (int)(slash - path), path);
}

static uint64_t string_table_offset(Elf *elf, Elf_Data *dynamic, uint64_t otherwise)
{
    GElf_Dyn entry;
    GElf_Phdr header;
    for (int i = 0; gelf_getdyn(dynamic, i, &entry) && entry.d_tag != DT_NULL; i++)
        for (int j = 0; entry.d_tag == DT_STRTAB && gelf_getphdr(elf, j, &header); j++)
            if (header.p_type == PT_LOAD && entry.d_un.d_ptr - header.p_vaddr < header.p_filesz)
                return entry.d_un.d_ptr - header.p_vaddr + header.p_offset;
    return otherwise;
}

/** Returns false for a position-independent program. */
static bool read_dynamic(Elf *elf, struct file_view file, const GElf_Phdr *header,
                         struct text *folders, struct text *needed)
{
    Elf_Data *dynamic =
        elf_getdata_rawchunk(elf, (int64_t)header->p_offset, header->p_filesz, ELF_T_DYN);
    uint64_t strings = string_table_offset(elf, dynamic, file.size);
    bool is_program = false;
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(dynamic, i, &entry) && entry.d_tag != DT_NULL; i++) {
        bool is_list = entry.d_tag == DT_RPATH || entry.d_tag == DT_RUNPATH;
        const char *string = is_list || entry.d_tag == DT_NEEDED
                                 ? string_at(file, strings + entry.d_un.d_val)
                                 : NULL;
        if (is_list && string)
            text_add(folders, ":%s", string);
        else
            add_folder_of(folders, string);
        if (!is_list && string)
            text_add(needed, ":%s", string);
        is_program |= entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE);
    }
    return !is_program;
}

struct library_search library_search_read(struct arena *arena, struct file_view file)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)file.bytes, file.size);
    GElf_Ehdr file_header;
    GElf_Phdr header;
    struct text folders = {0};
    struct text needed = {0};
    bool is_library = false;
    for (int i = 0; gelf_getehdr(elf, &file_header) && gelf_getphdr(elf, i, &header); i++) {
        if (header.p_type == PT_INTERP)
            add_folder_of(&folders, string_at(file, header.p_offset));
        if (header.p_type == PT_DYNAMIC)
            is_library =
                read_dynamic(elf, file, &header, &folders, &needed) && file_header.e_type == ET_DYN;
    }
    elf_end(elf);
    return (struct library_search){is_library, arena_take_text(arena, &folders),
                                   arena_take_text(arena, &needed)};
}
