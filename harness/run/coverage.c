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
static uint64_t guess_end(const struct module *module, struct code_index *code_index,
                          uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < module->function_count; i++)
        if (module->functions[i].address > start && module->functions[i].address < end)
            end = module->functions[i].address;
    struct cfi_range range;
    while (start < end && !code_index_table_range(code_index, module, start, &range))
        start++;
    return start;
}

static struct function_id function_at(const struct module *module, struct code_index *code_index,
                                      const struct section *section, uint64_t pc)
{
    const struct symbol *symbol = module_function_at(module, pc);
    uint64_t section_end = section->address + section->size;
    struct cfi_range range = {pc, pc};
    if (symbol && symbol->size)
        range = (struct cfi_range){symbol->address, symbol->address + symbol->size};
    else if (!code_index_table_range(code_index, module, pc, &range))
        range.end = guess_end(module, code_index, pc, section_end);
    return (struct function_id){range.start > section->address ? range.start : section->address,
                                range.end < section_end ? range.end : section_end,
                                symbol ? symbol->name : NULL, module};
}

/** Decodes all of it. A pc that ran is surely an instruction, so it overrules the decoder. */
static struct function_coverage sweep(const struct coverage *coverage,
                                      const struct section *section,
                                      const struct function_id *function, struct arena *arena)
{
    struct function_coverage swept = {.function =
                                          arena_string(arena, function_name(function).text)};
    VECTOR(struct offset_range) gaps = {0};
    bool is_in_gap = false;
    for (uint64_t pc = function->start; pc < function->end;) {
        struct disassembly instruction =
            disassemble(coverage->module->arch, section->bytes + (pc - section->address),
                        function->end - pc, module_pointer_to(coverage->module, pc));
        bool has_run = map_get(&coverage->has_run, pc);
        bool is_padding = !has_run && starts_with(instruction.text, "nop");
        if (!is_padding) {
            if (!has_run && !is_in_gap)
                VECTOR_ADD(&gaps)->first = pc - function->start;
            if (!has_run)
                gaps.items[gaps.count - 1].last = pc - function->start;
            is_in_gap = !has_run;
            swept.instructions++;
            swept.ran += has_run;
        }
        uint64_t next = pc + instruction.size;
        for (pc++; pc < next && !map_get(&coverage->has_run, pc);)
            pc++;
    }
    swept.never_reached = arena_copy(arena, gaps.items, gaps.count * sizeof *gaps.items);
    swept.never_reached_count = gaps.count;
    free(gaps.items);
    return swept;
}

struct function_coverage *coverage_by_function(const struct coverage *coverage,
                                               struct code_index *code_index, struct arena *arena,
                                               size_t *count)
{
    VECTOR(struct function_coverage) functions = {0};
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
        *VECTOR_ADD(&functions) = sweep(coverage, section, &function, arena);
    }
    struct function_coverage *all =
        arena_copy(arena, functions.items, functions.count * sizeof *all);
    *count = functions.count;
    free(functions.items);
    free(seen.items);
    return all;
}
