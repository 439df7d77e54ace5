#include "emulated/image/mapped_module.h"

#include "emulated/image/debug_file.h"

#include <gelf.h>
#include <string.h>

bool load_bias_of_code(const struct arch *arch, struct file_view file, uint64_t offset,
                       uint64_t address, uint64_t *bias)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)file.bytes, file.size);
    GElf_Ehdr header;
    GElf_Phdr segment;
    bool is_ours = gelf_getehdr(elf, &header) && arch_by_elf_machine(header.e_machine) == arch;
    bool is_code = false;
    for (int i = 0; is_ours && !is_code && gelf_getphdr(elf, i, &segment); i++) {
        *bias = address - (segment.p_vaddr + offset - segment.p_offset);
        is_code = segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
                  offset >= (segment.p_offset & -arch->page_size) &&
                  offset < segment.p_offset + segment.p_filesz &&
                  (header.e_type == ET_DYN || *bias == 0);
    }
    elf_end(elf);
    return is_code;
}

/** Gives the image's view of the same contents, so that a file is kept only once. */
static struct file_view keep_view(struct image *image, struct file_view view)
{
    for (size_t i = 0; i < image->files.count; i++) {
        struct file_view kept = image->files.items[i];
        if (kept.size == view.size && memcmp(kept.bytes, view.bytes, view.size) == 0) {
            file_view_close(view);
            return kept;
        }
    }
    return *VECTOR_ADD(&image->files) = view;
}

const struct module *image_mapped_module(struct image *image, const struct module_file *file,
                                         uint64_t bias, struct error *error)
{
    struct file_view view = keep_view(image, file->view);
    for (const struct module *known = image->modules; known < image->modules + image->module_count;
         known++)
        if (known->file == view.bytes && known->load_bias == bias &&
            strcmp(known->guest_path, file->guest_path) == 0)
            return known;

    struct module module;
    if (view.size > MODULE_FILE_LIMIT) {
        (void)FAIL(error, "%s passes the limit of %d GiB for a file of code", file->guest_path,
                   MODULE_FILE_LIMIT >> 30);
        return NULL;
    }
    if (!module_read_elf(&module, &image->arena, file->guest_path, view.bytes, view.size, bias,
                         error)) {
        (void)FAIL(error, "cannot load %s: %s", file->guest_path, error->message);
        return NULL;
    }
    module.guest_path = module.name;
    module.name = basename(module.guest_path);
    module.starts_unloaded = true;
    if (file->host_path)
        module_find_debug_file(&module, &image->arena, file->host_path, file->root);
    return image_add_module(image, &module, error) ? &image->modules[image->module_count - 1]
                                                   : NULL;
}
