#include "harness/run/coverage.h"

#include "emulated/arch/disassemble.h"

#include <stdlib.h>

void coverage_deinit(struct coverage *coverage)
{
    free(coverage->pcs.items);
    map_deinit(&coverage->has_run);
}

void coverage_note(struct coverage *coverage, const struct site *site)
{
    if (!site->module || site->module != coverage->module || site->visits > 1 ||
        site->instruction.refusal || map_get(&coverage->has_run, site->pc))
        return;
    *VECTOR_ADD(&coverage->pcs) = site->pc;
    map_put(&coverage->has_run, site->pc, coverage);
}

static const struct section *code_section_at(const struct module *module, uint64_t address)
{
    for (const struct section *section = module->sections;
         section < module->sections + module->section_count; section++)
        if (section->is_code && section->bytes && address - section->address < section->size)
            return section;
    return NULL;
}

/** With neither a size nor a table, a function goes on to the next one or to its section's end. */
static uint64_t guess_end(const struct module *module, struct cfi_table *tables, uint64_t start,
                          uint64_t end)
{
    for (size_t i = 0; i < module->function_count; i++)
        if (module->functions[i].address > start && module->functions[i].address < end)
            end = module->functions[i].address;
    size_t count = 0;
    const struct cfi_fde *fdes = cfi_table_eh_frame_index(tables, &count);
    for (size_t i = 0; i < count; i++)
        if (fdes[i].function.start > start && fdes[i].function.start < end)
            end = fdes[i].function.start;
    return end;
}

static struct function_id function_at(const struct module *module, struct code_index *code_index,
                                      const struct section *section, uint64_t pc)
{
    struct cfi_table *tables = code_index_tables(code_index, module, ALL_TABLES);
    const struct symbol *symbol = module_function_at(module, pc);
    uint64_t section_end = section->address + section->size;
    struct cfi_range range = {pc, pc};
    if (symbol && symbol->size)
        range = (struct cfi_range){symbol->address, symbol->address + symbol->size};
    else if (!cfi_table_function(tables, pc, &range))
        range.end = guess_end(module, tables, pc, section_end);
    return (struct function_id){range.start > section->address ? range.start : section->address,
                                range.end < section_end ? range.end : section_end,
                                symbol ? symbol->name : NULL};
}

struct sweep {
    json_int_t count;
    json_int_t ran;
    json_t *gaps;
    /** The gap that the last instruction is in, or NULL. */
    json_t *gap;
};

static void add_instruction(struct sweep *sweep, json_int_t offset, bool has_run)
{
    sweep->count++;
    sweep->ran += has_run;
    if (has_run) {
        sweep->gap = NULL;
        return;
    }
    if (!sweep->gap) {
        sweep->gap = json_pack("{s:I}", "first_offset", offset);
        json_array_append_new(sweep->gaps, sweep->gap);
    }
    json_object_set_new(sweep->gap, "last_offset", json_integer(offset));
}

/** Decodes all of it. A pc that ran is surely an instruction, so it overrules the decoder. */
static json_t *function_to_json(const struct coverage *coverage, const struct section *section,
                                const struct function_id *function)
{
    struct sweep sweep = {.gaps = json_array()};
    for (uint64_t pc = function->start; pc < function->end;) {
        struct disassembly instruction =
            disassemble(coverage->module->arch, section->bytes + (pc - section->address),
                        function->end - pc, pc);
        bool has_run = map_get(&coverage->has_run, pc);
        bool is_padding = !has_run && strncmp(instruction.text, "nop", strlen("nop")) == 0;
        if (!is_padding)
            add_instruction(&sweep, (json_int_t)(pc - function->start), has_run);
        uint64_t next = pc + instruction.size;
        for (pc++; pc < next && !map_get(&coverage->has_run, pc);)
            pc++;
    }
    // A symbol may be any bytes, but JSON must be UTF-8.
    json_t *name = json_string(function_name(function).text);
    return json_pack("{s:o, s:I, s:I, s:o}", "function", name ? name : json_string("?"),
                     "instructions", sweep.count, "ran", sweep.ran, "never_reached", sweep.gaps);
}

json_t *coverage_to_json(const struct coverage *coverage, struct code_index *code_index)
{
    json_t *functions = json_array();
    VECTOR(struct function_id) seen = {0};
    for (size_t i = 0; i < coverage->pcs.count; i++) {
        uint64_t pc = coverage->pcs.items[i];
        const struct section *section = code_section_at(coverage->module, pc);
        // The linker's stubs are nobody's function.
        bool is_done = !section || strstr(section->name, ".plt");
        for (size_t j = seen.count; j-- > 0 && !is_done;)
            is_done = pc >= seen.items[j].start && pc < seen.items[j].end;
        if (is_done)
            continue;
        struct function_id function = function_at(coverage->module, code_index, section, pc);
        *VECTOR_ADD(&seen) = function;
        json_array_append_new(functions, function_to_json(coverage, section, &function));
    }
    free(seen.items);
    return functions;
}
