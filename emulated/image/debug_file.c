#include "emulated/image/debug_file.h"

#include "emulated/image/elf_section.h"
#include "support/endian.h"
#include "support/file_view.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_FOLDER "/usr/lib/debug"

enum {
    CRC_SIZE = 4
};

/** The section holds a name, padding and a CRC. */
static const struct section *link_section(const struct module *module)
{
    const struct section *link = module_section(module, ".gnu_debuglink");
    return link && link->bytes && link->size > CRC_SIZE &&
                   memchr(link->bytes, '\0', link->size - CRC_SIZE) &&
                   !strchr((const char *)link->bytes, '/')
               ? link
               : NULL;
}

const char *module_debug_link(const struct module *module)
{
    const struct section *link = link_section(module);
    return link ? (const char *)link->bytes : NULL;
}

static bool has_linked_crc(const struct module *module, struct file_view file)
{
    const struct section *link = link_section(module);
    return link &&
           crc32_z(0, file.bytes, file.size) ==
               load_word(link->bytes + link->size - CRC_SIZE, CRC_SIZE, module->arch->big_endian);
}

/** As in libdw, a build id decides if both have one: a file may be compressed after linking. */
static bool read_debug_frame(const struct module *module, struct arena *arena, Elf *elf,
                             struct file_view file, struct section *frames)
{
    size_t names = 0;
    if (gelf_getclass(elf) != module->file[EI_CLASS] || elf_getshdrstrndx(elf, &names) != 0)
        return false;
    struct module own = {0};
    Elf_Scn *found = NULL;
    GElf_Shdr header;
    for (Elf_Scn *handle = NULL;
         (handle = elf_nextscn(elf, handle)) && gelf_getshdr(handle, &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name);
        if (header.sh_type == SHT_NOTE)
            elf_read_build_id(&own, arena, elf_getdata(handle, NULL));
        const Elf_Data *data =
            name && (strcmp(name, ".debug_frame") == 0 || strcmp(name, ".zdebug_frame") == 0)
                ? elf_rawdata(handle, NULL)
                : NULL;
        if (data && data->d_buf) {
            found = handle;
            *frames = (struct section){.name = arena_string(arena, name),
                                       .size = data->d_size,
                                       .bytes = arena_copy(arena, data->d_buf, data->d_size)};
        }
    }
    return found &&
           (own.build_id_size && module->build_id_size
                ? own.build_id_size == module->build_id_size &&
                      memcmp(own.build_id, module->build_id, own.build_id_size) == 0
                : has_linked_crc(module, file)) &&
           elf_section_uncompress(frames, arena, elf, found);
}

bool module_use_debug_file(struct module *module, struct arena *arena, const char *debug_path)
{
    struct file_view file;
    struct error ignored;
    if (!file_view_open(&file, debug_path, &ignored))
        return false;
    int descriptor = open(debug_path, O_RDONLY | O_CLOEXEC);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    struct section frames;
    char *absolute = realpath(debug_path, NULL);
    bool is_used = elf && absolute && read_debug_frame(module, arena, elf, file, &frames);
    if (is_used) {
        module->debug_path = arena_string(arena, absolute);
        module_add_section(module, arena, frames);
    }
    free(absolute);
    elf_end(elf);
    if (descriptor >= 0)
        close(descriptor);
    file_view_close(file);
    return is_used;
}

const char *module_build_id_path(const struct module *module, struct arena *arena, const char *root)
{
    const char *id = arena_hex(arena, module->build_id, module->build_id_size);
    return *id ? arena_format(arena, "%s" DEBUG_FOLDER "/.build-id/%.2s/%s.debug", root, id, id + 2)
               : NULL;
}

/** `folder` is absolute, and has no links in it. */
static bool use_by_link(struct module *module, struct arena *arena, const char *folder,
                        const char *root)
{
    const char *name = module_debug_link(module);
    char *real_root = realpath(root, NULL);
    size_t length = real_root && strcmp(real_root, "/") != 0 ? strlen(real_root) : 0;
    const char *below_root =
        length && strncmp(folder, real_root, length) == 0 ? folder + length : folder;
    free(real_root);
    return module_use_debug_file(module, arena, arena_format(arena, "%s/%s", folder, name)) ||
           module_use_debug_file(module, arena,
                                 arena_format(arena, "%s/.debug/%s", folder, name)) ||
           module_use_debug_file(
               module, arena,
               arena_format(arena, "%s" DEBUG_FOLDER "%s/%s", root, below_root, name));
}

void module_find_debug_file(struct module *module, struct arena *arena, const char *path,
                            const char *root)
{
    // With any of these, libdw takes the module for its own debug file.
    if (module_section(module, ".debug_frame") || module_section(module, ".debug_info") ||
        module_section(module, ".debug_line"))
        return;
    root = root ? root : "";
    const char *by_id = module_build_id_path(module, arena, root);
    if ((by_id && module_use_debug_file(module, arena, by_id)) || !module_debug_link(module))
        return;
    char *folder = realpath(path, NULL);
    if (folder) {
        *strrchr(folder, '/') = '\0';
        use_by_link(module, arena, folder, root);
    }
    free(folder);
}
