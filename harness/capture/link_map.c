#include "harness/capture/link_map.h"

#include <elf.h>
#include <limits.h>

/* Which word of ElfN_Dyn, struct r_debug or struct link_map each member is. */
enum {
    D_TAG = 0,
    D_UN = 1,
    DYN_WORDS = 2,
    R_MAP = 1,
    L_ADDR = 0,
    L_NAME = 1,
    L_LD = 2,
    L_NEXT = 3,
};

static uint64_t word_at(const struct core_file *core, uint64_t address, uint64_t index)
{
    uint64_t word = 0;
    return core_word_at(core, address + index * core->arch->word_size, &word) ? word : 0;
}

static uint64_t first_link(const struct core_file *core, const struct module *program)
{
    const struct section *dynamic = module_section(program, ".dynamic");
    for (uint64_t i = 0; dynamic && dynamic->bytes && i < dynamic->size / core->arch->word_size;
         i += DYN_WORDS)
        if (word_at(core, dynamic->address, i + D_TAG) == DT_DEBUG)
            return word_at(core, word_at(core, dynamic->address, i + D_UN), R_MAP);
    return 0;
}

static const char *path_at(const struct core_file *core, const struct module *program,
                           struct arena *arena, uint64_t address)
{
    // The loader's own name is in the program's read-only part, which may not be in the core.
    const struct section *interpreter = module_section(program, ".interp");
    if (interpreter && interpreter->address == address && program->needs)
        return program->needs;
    size_t available = 0;
    const char *text = (const char *)core_bytes_at(core, address, &available);
    return text
               ? arena_copy(arena, text, strnlen(text, available < PATH_MAX ? available : PATH_MAX))
               : "";
}

const struct linked_object *link_map_read(const struct core_file *core,
                                          const struct module *program, struct arena *arena,
                                          size_t limit, size_t *count)
{
    struct linked_object *objects = arena_allocate(arena, limit, sizeof *objects);
    *count = 0;
    for (uint64_t link = first_link(core, program); link && *count < limit;
         link = word_at(core, link, L_NEXT))
        objects[(*count)++] = (struct linked_object){
            .path = path_at(core, program, arena, word_at(core, link, L_NAME)),
            .load_bias = word_at(core, link, L_ADDR),
            .dynamic = word_at(core, link, L_LD),
        };
    return objects;
}
