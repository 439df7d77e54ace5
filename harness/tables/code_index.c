#include "harness/tables/code_index.h"

#include "harness/terms/terms.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/** Where several cover a pc, the first counts. */
static const struct table_format *const formats[] = {
    &eh_frame_format, &debug_frame_format, &win64_format, &sframe_format, &ehabi_format,
};

_Static_assert(COUNT_OF(formats) <= TABLE_FORMAT_LIMIT, "a module has room for each format");

void code_index_init(struct code_index *code_index, const struct image *image)
{
    const struct arch *arch = image->arch;
    *code_index = (struct code_index){
        .image = image,
        .abi = unwind_abi_of((struct unwind_facts){arch->name, arch->big_endian, arch->sp_register,
                                                   arch->link_register, arch->callee_saved,
                                                   arch->callee_saved_count, arch->word_size}),
    };
    const struct arch *tracked = image_tracked_arch(image);
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++) {
        if (tracked->registers[number].name)
            unwind_set_add(&code_index->named_registers, number);
        if (tracked->registers[number].is_constant)
            unwind_set_add(&code_index->constant_registers, number);
    }
}

void code_index_deinit(struct code_index *code_index)
{
    for (size_t i = 0; i < code_index->modules.count; i++)
        for (size_t j = 0; j < COUNT_OF(formats); j++)
            if (code_index->modules.items[i].tables[j] && formats[j]->close)
                formats[j]->close(code_index->modules.items[i].tables[j]);
    free(code_index->modules.items);
    free(code_index->identities.items);
    map_deinit(&code_index->toolchain_code);
    arena_deinit(&code_index->arena);
}

static const struct module_tables *tables_of(struct code_index *code_index,
                                             const struct module *module)
{
    size_t index = (size_t)(module - code_index->image->modules);
    while (code_index->modules.count <= index)
        *VECTOR_ADD(&code_index->modules) = (struct module_tables){0};
    struct module_tables *own = &code_index->modules.items[index];
    for (size_t i = 0; !own->is_open && i < COUNT_OF(formats); i++) {
        if (formats[i]->container != module->container)
            continue;
        own->tables[i] = formats[i]->open(module, &code_index->abi);
        own->needs[i] = formats[i]->needs(module);
    }
    own->is_open = true;
    return own;
}

enum cfi_lookup code_index_find(struct code_index *code_index, const struct module *module,
                                uint32_t reads, struct table_query query, struct table_row *found)
{
    const struct module_tables *own = module ? tables_of(code_index, module) : NULL;
    enum cfi_lookup result = CFI_NO_FDE;
    found->format = NULL;
    for (size_t i = 0; own && i < COUNT_OF(formats); i++) {
        enum cfi_lookup lookup = own->tables[i] && !(own->needs[i] & ~reads)
                                     ? formats[i]->find_row(own->tables[i], query, found)
                                     : CFI_NO_FDE;
        if (lookup == CFI_NO_FDE)
            continue;
        result = lookup;
        found->format = formats[i];
        found->table = own->tables[i];
        // A table that is malformed elsewhere does not hide another's entry for this pc.
        struct cfi_range range;
        if (lookup != CFI_MALFORMED ||
            formats[i]->find_range(own->tables[i], query.pc - !query.interrupted, &range))
            break;
    }
    return result;
}

void code_index_prepare(struct code_index *code_index)
{
    while (code_index->prepared_count < code_index->image->module_count) {
        // A lookup that finds nothing has been through every table.
        const struct module *module = &code_index->image->modules[code_index->prepared_count++];
        code_index_find(code_index, module, ALL_TABLES, (struct table_query){0, true, NULL},
                        &code_index->last_row);
    }
}

enum cfi_lookup code_index_row(struct code_index *code_index, const struct memory_map *map,
                               uint64_t pc, uint32_t reads, const struct cfi_row **row)
{
    enum cfi_lookup lookup =
        code_index_find(code_index, memory_module_at(map, pc), reads,
                        (struct table_query){pc, true, NULL}, &code_index->last_row);
    *row = code_index->last_row.row;
    return lookup;
}

bool code_index_table_range(struct code_index *code_index, const struct module *module, uint64_t pc,
                            struct cfi_range *range)
{
    const struct module_tables *own = tables_of(code_index, module);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (own->tables[i] && formats[i]->find_range(own->tables[i], pc, range))
            return true;
    return false;
}

bool code_index_function_at(struct code_index *code_index, const struct memory_map *map,
                            uint64_t pc, struct function_id *function)
{
    const struct module *module = memory_module_at(map, pc);
    const struct symbol *symbol = module ? module_function_at(module, pc)
                                         : generated_code_at(&code_index->image->generated, pc);
    if (symbol) {
        *function = (struct function_id){symbol->address, symbol->address + symbol->size,
                                         symbol->name, module};
        return true;
    }
    struct cfi_range range;
    if (!module || !code_index_table_range(code_index, module, pc, &range))
        return false;
    // A symbol with no size still names the function that starts there.
    symbol = module_function_at(module, range.start);
    bool is_named = symbol && symbol->address == range.start && symbol->size == 0;
    *function =
        (struct function_id){range.start, range.end, is_named ? symbol->name : NULL, module};
    return true;
}

uint64_t frame_code_address(const struct true_frame *frame)
{
    return frame->interrupted || !frame->call_pc ? frame->pc : frame->call_pc;
}

struct function_id code_index_function_of(struct code_index *code_index,
                                          const struct memory_map *map,
                                          const struct true_frame *frame)
{
    uint64_t pc = frame_code_address(frame);
    struct function_id function;
    if (code_index_function_at(code_index, map, pc, &function))
        return function;
    const struct module *module = memory_module_at(map, pc);
    const uint64_t starts[] = {frame->origin.entry, frame->origin.landing};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (starts[i] > pc || memory_find(map, starts[i]) != memory_find(map, pc))
            continue;
        if (!code_index_function_at(code_index, map, starts[i], &function))
            return (struct function_id){starts[i], starts[i], NULL, module};
        // Code with a known end, which pc is not in, is a neighbour.
        if (function.end == function.start)
            return function;
    }
    return (struct function_id){pc, pc, NULL, module};
}

struct name_text function_name(const struct function_id *function)
{
    if (function->symbol)
        return printable_name(function->symbol);
    struct name_text name;
    const struct module *module = function->module;
    if (!module || !module->guest_path) {
        snprintf(name.text, sizeof name.text, UNNAMED_PREFIX "%lx", function->start);
        return name;
    }
    // A library's address depends on all that was mapped before it, and its version on the host.
    snprintf(name.text, sizeof name.text, UNNAMED_PREFIX "%lx.%.*s",
             function->start - module->load_bias, (int)strcspn(module->name, "."), module->name);
    for (char *letter = strchr(name.text, '.') + 1; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : *letter == '+' ? 'x' : '_';
    return name;
}

struct name_text function_offset(const struct function_id *function, uint64_t pc)
{
    struct name_text place;
    snprintf(place.text, sizeof place.text, "%.230s+0x%lx", function_name(function).text,
             pc - function->start);
    return place;
}
