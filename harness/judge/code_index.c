#include "harness/judge/code_index.h"

#include "harness/judge/terms.h"
#include "harness/judge/win64_tables.h"

#include <stdio.h>
#include <stdlib.h>

void code_index_init(struct code_index *code_index, const struct image *image)
{
    const struct arch *arch = image->arch;
    *code_index = (struct code_index){
        .image = image,
        .abi = unwind_abi_of((struct unwind_facts){arch->name, arch->big_endian, arch->sp_register,
                                                   arch->link_register, arch->callee_saved,
                                                   arch->callee_saved_count}),
        .tables = allocate(image->module_count, sizeof *code_index->tables),
    };
}

void code_index_deinit(struct code_index *code_index)
{
    for (size_t i = 0; code_index->tables && i < code_index->image->module_count; i++)
        for (size_t reads = 0; reads <= ALL_TABLES; reads++)
            cfi_table_destroy(code_index->tables[i][reads]);
    free((void *)code_index->tables);
    free(code_index->identities.items);
}

static struct cfi_section section_of(const struct module *module, const char *name, bool is_wanted)
{
    const struct section *section = module_section(module, name);
    if (!is_wanted || !section)
        return (struct cfi_section){0};
    return (struct cfi_section){section->bytes, section->bytes ? section->size : 0,
                                section->address};
}

/** What an unwinder must declare to be held to the module's .debug_frame. */
static uint32_t debug_frame_needs(const struct module *module)
{
    const struct section *section = module_section(module, ".debug_frame");
    return TRUESTACK_READS_DEBUG_FRAME | (section && section->is_zstd ? TRUESTACK_READS_ZSTD : 0U) |
           (module->debug_path ? TRUESTACK_READS_DEBUG_FILES : 0U);
}

struct cfi_table *code_index_tables(struct code_index *code_index, const struct module *module,
                                    uint32_t reads)
{
    struct cfi_table **table =
        &code_index->tables[module - code_index->image->modules][reads & ALL_TABLES];
    if (!*table) {
        struct cfi_sections sections = {
            .eh_frame = section_of(module, ".eh_frame", reads & TRUESTACK_READS_EH_FRAME),
            .debug_frame =
                section_of(module, ".debug_frame", !(debug_frame_needs(module) & ~reads)),
            .eh_frame_hdr = section_of(module, ".eh_frame_hdr", reads & TRUESTACK_READS_EH_FRAME),
            .load_bias = module->load_bias,
            .text_base = section_of(module, ".text", true).address,
            .data_base = section_of(module, ".got", true).address,
        };
        *table = cfi_table_create(&code_index->abi, &sections);
    }
    return *table;
}

enum cfi_lookup code_index_row(struct code_index *code_index, const struct memory_map *map,
                               uint64_t pc, uint32_t reads, const struct cfi_row **row)
{
    const struct module *module = memory_module_at(map, pc);
    if (!module || !module->is_win64)
        return module ? cfi_table_row(code_index_tables(code_index, module, reads), pc, row)
                      : CFI_NO_FDE;
    struct unwind_memory memory = module_memory(module);
    *row = &code_index->win64_row.row;
    return win64_row(module, &memory, pc, true, &code_index->win64_row);
}

bool code_index_table_range(struct code_index *code_index, const struct module *module, uint64_t pc,
                            struct cfi_range *range)
{
    return module->is_win64
               ? win64_function(module, pc, range)
               : cfi_table_function(code_index_tables(code_index, module, ALL_TABLES), pc, range);
}

bool code_index_function_at(struct code_index *code_index, const struct memory_map *map,
                            uint64_t pc, struct function_id *function)
{
    const struct module *module = memory_module_at(map, pc);
    const struct symbol *symbol = module ? module_function_at(module, pc) : NULL;
    if (symbol) {
        *function =
            (struct function_id){symbol->address, symbol->address + symbol->size, symbol->name};
        return true;
    }
    struct cfi_range range;
    if (!module || !code_index_table_range(code_index, module, pc, &range))
        return false;
    // A symbol with no size still names the function that starts there.
    symbol = module_function_at(module, range.start);
    bool is_named = symbol && symbol->address == range.start && symbol->size == 0;
    *function = (struct function_id){range.start, range.end, is_named ? symbol->name : NULL};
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
    const uint64_t starts[] = {frame->origin.entry, frame->origin.landing};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (starts[i] > pc || memory_find(map, starts[i]) != memory_find(map, pc))
            continue;
        if (!code_index_function_at(code_index, map, starts[i], &function))
            return (struct function_id){starts[i], starts[i], NULL};
        // Code with a known end, which pc is not in, is a neighbour.
        if (function.end == function.start)
            return function;
    }
    return (struct function_id){pc, pc, NULL};
}

struct name_text printable_name(const char *name)
{
    struct name_text printable;
    snprintf(printable.text, sizeof printable.text, "%s", name);
    for (char *letter = printable.text; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\x7f')
            *letter = '?';
    return printable;
}

struct name_text function_name(const struct function_id *function)
{
    if (function->symbol)
        return printable_name(function->symbol);
    struct name_text name;
    snprintf(name.text, sizeof name.text, UNNAMED_PREFIX "%lx", function->start);
    return name;
}

struct name_text function_offset(const struct function_id *function, uint64_t pc)
{
    struct name_text place;
    snprintf(place.text, sizeof place.text, "%.230s+0x%lx", function_name(function).text,
             pc - function->start);
    return place;
}
