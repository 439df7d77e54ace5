#include "emulated/synth/link.h"

#include "emulated/synth/asm_text.h"
#include "support/suggest.h"

#include <stdlib.h>
#include <string.h>

/** A name that hand-written code may use. */
struct symbol_entry {
    const char *name;
    uint64_t address;
};

struct linker {
    struct unit *units;
    const struct plan *plan;
    /** In order of name. */
    VECTOR(struct symbol_entry) exports;
    struct arena arena;
    struct error *error;
};

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct symbol_entry *)left)->name,
                  ((const struct symbol_entry *)right)->name);
}

static void gather_exports(struct linker *linker)
{
    const struct program *program = linker->plan->program;
    for (size_t i = 0; i < module_count(program); i++) {
        const struct elf_writer *elf = &linker->units[i].elf;
        for (size_t j = 0; j < elf->symbols.count; j++)
            *VECTOR_ADD(&linker->exports) =
                (struct symbol_entry){elf->symbols.items[j].name, elf->symbols.items[j].address};
    }
    for (size_t i = 0; i < program->stack_count; i++) {
        const struct extra_stack *stack = &linker->plan->stacks[i];
        *VECTOR_ADD(&linker->exports) =
            (struct symbol_entry){arena_format(&linker->arena, "%s.top", stack->name), stack->end};
    }
    if (linker->exports.count)
        qsort(linker->exports.items, linker->exports.count, sizeof *linker->exports.items, by_name);
}

static bool find_export(const struct linker *linker, const struct object *object, const char *name,
                        uint64_t *address)
{
    const struct symbol_entry *first = linker->exports.items;
    const struct symbol_entry *end = first + linker->exports.count;
    const struct symbol_entry *found = !first
                                           ? NULL
                                           : bsearch(&(struct symbol_entry){.name = name}, first,
                                                     linker->exports.count, sizeof *first, by_name);
    if (found && ((found > first && by_name(found - 1, found) == 0) ||
                  (found + 1 < end && by_name(found + 1, found) == 0)))
        return FAIL_AT(linker->error, asm_text_place_of_symbol(object->source, name),
                       "'%.200s' names two places", name);
    if (found) {
        *address = found->address;
        return true;
    }
    struct suggestion suggestion = {.typed = name};
    for (const struct symbol_entry *entry = first; entry < end; entry++)
        suggestion_offer(&suggestion, entry->name);
    for (size_t i = 0; i < object->symbol_count; i++)
        if (object->symbols[i].is_label)
            suggestion_offer(&suggestion, object->symbols[i].name);
    return FAIL_AT(linker->error, asm_text_place_of_symbol(object->source, name),
                   "there is no function or label '%.200s'%s", name, suggestion_text(&suggestion));
}

static bool find_target(const struct linker *linker, const struct object *object,
                        const struct object_relocation *relocation, uint64_t *address)
{
    const struct object_symbol *symbol = relocation->symbol;
    *address = relocation->stub;
    if (relocation->stub)
        return true;
    if (symbol->is_undefined)
        return find_export(linker, object, symbol->name, address);
    *address = symbol->value + (symbol->section ? symbol->section->address : 0);
    return !symbol->section || symbol->section->address ||
           FAIL_AT(linker->error, asm_text_place_of_symbol(object->source, symbol->section->name),
                   "section '%.80s' is empty or not loaded; give it the flags \"ax\" for code or "
                   "\"aw\" for data",
                   symbol->section->name);
}

static bool link_object(const struct linker *linker, size_t function)
{
    const struct object *object = &linker->plan->objects[function];
    struct code *code = &linker->units[linker->plan->homes[function]].code;
    for (size_t i = 0; i < object->relocation_count; i++) {
        const struct object_relocation *relocation = &object->relocations[i];
        const struct object_section *section = relocation->section;
        uint64_t target = 0;
        if (!section->address)
            continue;
        if (!find_target(linker, object, relocation, &target))
            return false;
        target += (uint64_t)relocation->addend;
        if (!relocation_apply(relocation->kind, code->arch,
                              code->text.data + section->file_offset + relocation->offset,
                              section->address + relocation->offset, target))
            return FAIL_AT(linker->error,
                           asm_text_place_of_symbol(object->source, relocation->symbol->name),
                           "the address of '%.200s', 0x%lx, is too far or too odd for this "
                           "instruction; load all 64 bits of it",
                           relocation->symbol->name, target);
    }
    return true;
}

static void link_synthesised(struct unit *units, const struct plan *plan, struct code *code)
{
    for (size_t i = 0; i < code->uses.count; i++) {
        struct label label = code->uses.items[i].label;
        if (code_is_far(code, label))
            code->labels.items[label.id] = units[plan->homes[label.id]].code.labels.items[label.id];
    }
    code_link(code);
}

bool link_units(struct unit *units, const struct plan *plan, struct error *error)
{
    struct linker linker = {.units = units, .plan = plan, .error = error};
    for (size_t i = 0; i < module_count(plan->program); i++)
        link_synthesised(units, plan, &units[i].code);
    if (plan->has_hand_written_code)
        gather_exports(&linker);
    bool ok = true;
    for (size_t i = 0; ok && i < plan->program->function_count; i++)
        ok = link_object(&linker, i);
    free(linker.exports.items);
    arena_deinit(&linker.arena);
    return ok;
}
