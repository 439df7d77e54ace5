#include "emulated/image/start_files.h"

#include "emulated/image/dynamic_section.h"
#include "support/alloc.h"
#include "support/elf_class.h"
#include "support/endian.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

enum {
    /** No function of the start files is longer, nor further from one that it calls. */
    NEARBY = 1024,
    /** The most padding between two of them. */
    PADDING_LIMIT = 64,
};

static struct code_range range_of_section(const struct section *section)
{
    return section ? (struct code_range){section->address, section->address + section->size}
                   : (struct code_range){0};
}

static struct code_range find_function(const struct module *module, const char *section,
                                       uint64_t tag)
{
    uint64_t address = module_dynamic_value(module, tag);
    // With section headers, DT_INIT is no evidence: -Wl,-init can name a function of the user's.
    return module->has_section_headers || !address
               ? range_of_section(module_section(module, section))
               : module_code_from(module, module->load_bias + address);
}

static uint64_t word_at(const struct module *module, uint64_t address)
{
    const struct arch *arch = module->arch;
    uint64_t offset = module_file_offset(module, address, arch->word_size);
    return offset == UINT64_MAX
               ? 0
               : load_word(module->file + offset, arch->word_size, arch->big_endian);
}

/** The bytes at an address and of a size that the dynamic section gives, if the file has them. */
static struct code_range find_dynamic(const struct module *module, uint64_t tag, uint64_t size_tag)
{
    uint64_t start = module->load_bias + module_dynamic_value(module, tag);
    uint64_t size = module_dynamic_value(module, size_tag);
    return (struct code_range){
        start, module_file_offset(module, start, size) == UINT64_MAX ? start : start + size};
}

struct function_array {
    uint64_t *addresses;
    size_t count;
};

/** Some linkers leave a word 0, and give its value only in its relocation. */
static struct function_array read_array(const struct module *module, const char *name, uint64_t tag,
                                        uint64_t size_tag)
{
    const struct section *section = module_section(module, name);
    struct code_range place =
        section && section->bytes ? range_of_section(section) : find_dynamic(module, tag, size_tag);
    size_t word = module->arch->word_size;
    struct function_array array = {.count = (place.end - place.start) / word};
    array.addresses = allocate(array.count, sizeof *array.addresses);
    for (size_t i = 0; i < array.count; i++)
        array.addresses[i] = (module->load_bias + word_at(module, place.start + i * word)) &
                             ~module->arch->mode_mask;
    struct code_range relocations = find_dynamic(module, DT_RELA, DT_RELASZ);
    for (uint64_t at = relocations.start; at < relocations.end; at += ELF_SIZE(word, Rela)) {
        uint64_t index = (module->load_bias + word_at(module, at) - place.start) / word;
        if (index < array.count)
            array.addresses[index] =
                module->load_bias + word_at(module, at + ELF_OFFSET(word, Rela, r_addend));
    }
    return array;
}

/** The lowest and highest places shortly before `limit` that this code goes to, or `limit`. */
static struct code_range targets_before(const struct module *module, struct code_range code,
                                        uint64_t limit)
{
    struct code_range targets = {limit, limit};
    for (uint64_t pc = code.start; pc < code.end && pc - code.start < NEARBY;) {
        struct file_instruction next = module_instruction_at(module, pc);
        pc += next.decoded.size ? next.decoded.size : NEARBY;
        if (!next.target || next.target >= limit || limit - next.target > NEARBY ||
            module_code_section_at(module, next.target) != module_code_section_at(module, limit))
            continue;
        if (targets.start == limit || next.target > targets.end)
            targets.end = next.target;
        if (next.target < targets.start)
            targets.start = next.target;
    }
    return targets;
}

/**
 * gcc's crtbegin.o is four functions in a row: deregister_tm_clones, register_tm_clones, a
 * destructor that calls the first, and a constructor that goes on to the second.
 */
static struct code_range match_crtbegin(const struct module *module, uint64_t constructor,
                                        uint64_t destructor)
{
    const struct code_range none = {0};
    if (constructor <= destructor || constructor - destructor > NEARBY)
        return none;
    struct code_range last = module_code_from(module, constructor);
    struct code_range third = module_code_from(module, destructor);
    uint64_t first = targets_before(module, third, destructor).start;
    uint64_t second = targets_before(module, last, destructor).end;
    const struct symbol *symbol = module_function_at(module, constructor);
    bool is_match =
        symbol ? strcmp(symbol->name, "frame_dummy") == 0
               : first < second && second < destructor && constructor - third.end <= PADDING_LIMIT;
    return is_match ? (struct code_range){first, last.end} : none;
}

static struct code_range find_crtbegin(const struct module *module)
{
    struct function_array inits = read_array(module, ".init_array", DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
    struct function_array finis = read_array(module, ".fini_array", DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
    struct code_range found = {0};
    for (size_t i = 0; i < inits.count && !found.end; i++)
        for (size_t j = 0; j < finis.count && !found.end; j++)
            found = match_crtbegin(module, inits.addresses[i], finis.addresses[j]);
    free(inits.addresses);
    free(finis.addresses);
    return found;
}

/**
 * The user's objects and archives come before the C library's. So that begins no later than
 * __libc_start_main, which is the first thing further on that the entry point goes to.
 */
static struct code_range find_c_library(const struct module *module, struct code_range text)
{
    struct code_range rest = {text.end,
                              range_of_section(module_code_section_at(module, text.start)).end};
    for (uint64_t pc = module->entry; code_range_has(text, pc);) {
        struct file_instruction next = module_instruction_at(module, pc);
        pc += next.decoded.size ? next.decoded.size : 1;
        if (!code_range_has(rest, next.target))
            continue;
        // Its own object file has helpers before it.
        uint64_t helper =
            targets_before(module, module_code_from(module, next.target), next.target).start;
        uint64_t start = helper >= rest.start ? helper : next.target;
        // One is only pointed to, which on ARM no instruction shows.
        const struct symbol *before = module_function_at(module, start - 1);
        if (before && strcmp(before->name, "call_fini") == 0)
            start = before->address;
        return (struct code_range){start, rest.end};
    }
    return (struct code_range){0};
}

struct start_files start_files_of(const struct module *module)
{
    struct start_files files = {
        .init = find_function(module, ".init", DT_INIT),
        .fini = find_function(module, ".fini", DT_FINI),
        .text = find_crtbegin(module),
    };
    if (!files.text.end)
        return files;
    files.text.start = targets_before(module, files.init, files.text.start).start;
    // Some linkers give a library the start of its .text for an entry point.
    if (module_soname(module) || (module->needs && !module_section(module, ".interp")))
        return files;
    if (files.text.start - module->entry <= NEARBY)
        files.text.start = module->entry;
    if (!module->needs)
        files.c_library = find_c_library(module, files.text);
    return files;
}
