#include "emulated/image/elf_section.h"

#include "support/endian.h"

#include <string.h>
#include <zstd.h>

enum {
    SECTION_SIZE_LIMIT = 1 << 30,
    /** ELFCOMPRESS_ZSTD, which older headers lack, as older libelf does. */
    COMPRESSED_WITH_ZSTD = 2,
};

static bool copy_contents(struct section *section, struct arena *arena, Elf_Scn *handle)
{
    Elf_Data *data = elf_getdata(handle, NULL);
    if (!data)
        return false;
    section->bytes = arena_copy(arena, data->d_buf, data->d_size);
    section->size = data->d_size;
    return true;
}

static bool uncompress_zstd(struct section *section, struct arena *arena, size_t size,
                            size_t header_size)
{
    uint8_t *bytes = arena_allocate(arena, size, 1);
    size_t result =
        ZSTD_decompress(bytes, size, section->bytes + header_size, section->size - header_size);
    section->bytes = bytes;
    section->size = size;
    section->is_zstd = true;
    return result == size;
}

bool elf_section_uncompress(struct section *section, struct arena *arena, Elf *elf, Elf_Scn *handle)
{
    static const char gnu_prefix[] = ".zdebug";
    GElf_Shdr header;
    GElf_Chdr compression;
    if (!gelf_getshdr(handle, &header))
        return false;
    if (header.sh_flags & SHF_COMPRESSED) {
        if (!gelf_getchdr(handle, &compression) || compression.ch_size > SECTION_SIZE_LIMIT)
            return false;
        return compression.ch_type == COMPRESSED_WITH_ZSTD
                   ? uncompress_zstd(section, arena, compression.ch_size,
                                     gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT))
                   : elf_compress(handle, 0, 0) >= 0 && copy_contents(section, arena, handle);
    }
    if (!starts_with(section->name, gnu_prefix))
        return true;
    section->name = arena_format(arena, ".debug%s", section->name + strlen(gnu_prefix));
    // "ZLIB", and then the size as a big-endian word.
    return section->size >= 12 && load_word(section->bytes + 4, 8, true) <= SECTION_SIZE_LIMIT &&
           elf_compress_gnu(handle, 0, 0) >= 0 && copy_contents(section, arena, handle);
}

void elf_read_build_id(struct module *module, struct arena *arena, Elf_Data *notes)
{
    GElf_Nhdr note;
    size_t name = 0;
    size_t value = 0;
    for (size_t next = 0; (next = gelf_getnote(notes, next, &note, &name, &value)) != 0;) {
        const uint8_t *bytes = notes->d_buf;
        if (note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof ELF_NOTE_GNU ||
            memcmp(bytes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) != 0)
            continue;
        module->build_id = arena_copy(arena, bytes + value, note.n_descsz);
        module->build_id_size = note.n_descsz;
    }
}
