#include "emulated/image/dynamic_section.h"

#include "support/endian.h"

#include <elf.h>
#include <string.h>

uint64_t module_dynamic_value(const struct module *module, uint64_t tag)
{
    const size_t word = module->arch->word_size;
    const struct section *dynamic = module_section(module, ".dynamic");
    for (size_t at = 0; dynamic && dynamic->bytes && at + 2 * word <= dynamic->size;
         at += 2 * word) {
        uint64_t own = load_word(dynamic->bytes + at, word, module->arch->big_endian);
        if (own == DT_NULL)
            break;
        if (own == tag)
            return load_word(dynamic->bytes + at + word, word, module->arch->big_endian);
    }
    return 0;
}

const char *module_soname(const struct module *module)
{
    uint64_t name = module_dynamic_value(module, DT_SONAME);
    uint64_t size = module_dynamic_value(module, DT_STRSZ);
    uint64_t strings = module_file_offset(
        module, module->load_bias + module_dynamic_value(module, DT_STRTAB), size);
    if (name == 0 || name >= size || strings == UINT64_MAX)
        return NULL;
    const char *text = (const char *)module->file + strings + name;
    return memchr(text, '\0', size - name) ? text : NULL;
}
