#include "harness/names/plt.h"

#include "emulated/arch/linking.h"
#include "emulated/image/module_code.h"
#include "harness/names/demangle.h"
#include "support/alloc.h"
#include "support/elf_class.h"
#include "support/endian.h"

#include <stdio.h>

enum {
    SHORTEST_ENTRY = 8,
    LONGEST_ENTRY = 32,
};

#define MEMBER(module, bytes, type, member)                                                        \
    load_word((bytes) + ELF_OFFSET((module)->arch->word_size, type, member),                       \
              ELF_MEMBER_SIZE((module)->arch->word_size, type, member),                            \
              (module)->arch->big_endian)

/** The `size` bytes at `offset` in the section, or NULL. */
static const uint8_t *bytes_in(const struct section *section, uint64_t offset, uint64_t size)
{
    return section && section->bytes && offset <= section->size && size <= section->size - offset
               ? section->bytes + offset
               : NULL;
}

static const char *dynamic_symbol_name(const struct module *module, uint64_t index)
{
    size_t size = ELF_SIZE(module->arch->word_size, Sym);
    const uint8_t *symbol = bytes_in(module_section(module, ".dynsym"), index * size, size);
    const struct section *names = module_section(module, ".dynstr");
    uint64_t offset = symbol ? MEMBER(module, symbol, Sym, st_name) : 0;
    const uint8_t *name = offset ? bytes_in(names, offset, 1) : NULL;
    return name && memchr(name, '\0', names->size - offset) ? (const char *)name : NULL;
}

/** One with no symbol has the address of an IFUNC's resolver, where the IFUNC's symbol is. */
static const char *name_of_relocation(const struct module *module, const uint8_t *relocation,
                                      bool has_addend)
{
    uint64_t info = MEMBER(module, relocation, Rela, r_info);
    uint64_t index = by_elf_class(module->arch->word_size, ELF32_R_SYM(info), ELF64_R_SYM(info));
    if (index || !has_addend)
        return dynamic_symbol_name(module, index);
    const struct symbol *resolver =
        module_function_at(module, module->load_bias + MEMBER(module, relocation, Rela, r_addend));
    return resolver ? resolver->name : NULL;
}

static const char *name_of_slot(const struct module *module, uint64_t slot)
{
    static const char *const names[] = {".rela.plt", ".rela.iplt", ".rela.dyn", ".rel.plt"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct section *section = module_section(module, names[i]);
        const uint8_t *relocation = NULL;
        bool has_addend = strstr(names[i], ".rela");
        size_t word = module->arch->word_size;
        size_t size = has_addend ? ELF_SIZE(word, Rela) : ELF_SIZE(word, Rel);
        for (uint64_t at = 0; (relocation = bytes_in(section, at, size)); at += size)
            if (module->load_bias + MEMBER(module, relocation, Rela, r_offset) == slot)
                return name_of_relocation(module, relocation, has_addend);
    }
    return NULL;
}

bool plt_entry_at(const struct module *module, uint64_t pc, struct plt_entry *entry)
{
    const struct arch_linking *linking = module->arch->linking;
    const struct section *section = module_code_section_at(module, pc);
    if (!section_is_plt(section) || !linking || !linking->plt_slot)
        return false;
    // Entries are aligned to words.
    size_t word = module->arch->word_size;
    for (uint64_t start = pc - pc % word; start >= section->address && pc - start < LONGEST_ENTRY;
         start -= word) {
        uint64_t offset = start - section->address;
        const uint8_t *code = bytes_in(section, offset, SHORTEST_ENTRY);
        uint64_t slot = code ? linking->plt_slot(code, section->size - offset, start) : 0;
        const char *name = slot ? name_of_slot(module, slot) : NULL;
        if (name) {
            // On ARM it may begin with a way in from Thumb code.
            bool has_prefix =
                offset >= word &&
                linking->plt_slot(code - word, section->size - offset + word, start - word) == slot;
            entry->start = has_prefix ? start - word : start;
            snprintf(entry->name.text, sizeof entry->name.text, "%.200s" PLT_SUFFIX,
                     demangled(name).text);
            return true;
        }
    }
    return false;
}
