#include "emulated/synth/link.h"

#include "emulated/synth/asm_text.h"
#include "support/map.h"
#include "support/suggest.h"

#include <stdlib.h>
#include <string.h>

/** A name that hand-written code may use. */
struct symbol_entry {
    const char *name;
    uint64_t address;
    uint64_t mode;
    bool is_function;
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
        for (size_t j = 0; j < elf->symbols.count; j++) {
            const struct elf_symbol *symbol = &elf->symbols.items[j];
            *VECTOR_ADD(&linker->exports) = (struct symbol_entry){symbol->name, symbol->address,
                                                                  symbol->mode, symbol->size > 0};
        }
    }
    for (size_t i = 0; i < program->stack_count; i++) {
        const struct extra_stack *stack = &linker->plan->stacks[i];
        *VECTOR_ADD(&linker->exports) = (struct symbol_entry){
            arena_format(&linker->arena, "%s.top", stack->name), .address = stack->end};
    }
    if (linker->exports.count)
        qsort(linker->exports.items, linker->exports.count, sizeof *linker->exports.items, by_name);
}

static bool find_export(const struct linker *linker, const struct object *object, const char *name,
                        struct symbol_entry *target)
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
        *target = *found;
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
    struct symbol_entry target = {symbol->name,
                                  symbol->value + (symbol->section ? symbol->section->address : 0),
                                  symbol->mode, symbol->is_function};
    *address = relocation->stub;
    if (relocation->stub)
        return true;
    if (symbol->is_undefined && !find_export(linker, object, symbol->name, &target))
        return false;
    if (!relocation_reaches(relocation->kind, target.mode))
        return FAIL_AT(linker->error, asm_text_place_of_symbol(object->source, symbol->name),
                       "'%.200s' is in the other instruction set, which this branch cannot reach",
                       symbol->name);
    *address = target.address |
               (target.is_function || relocation->kind->flags & IS_BRANCH ? target.mode : 0);
    return !symbol->section || symbol->section->address ||
           FAIL_AT(linker->error, asm_text_place_of_symbol(object->source, symbol->section->name),
                   "section '%.80s' is empty or not loaded; give it the flags \"ax\" for code or "
                   "\"aw\" for data",
                   symbol->section->name);
}

static uint64_t place_of(const struct object_relocation *relocation)
{
    return relocation->section->address + relocation->offset;
}

/** `partners` leads from an address to the relocation there, if that IS_PARTNER. */
static bool link_place(const struct linker *linker, const struct object *object,
                       const struct object_relocation *relocation, const struct map *partners,
                       struct code *code)
{
    const struct object_relocation *source = relocation;
    uint64_t target = 0;
    if (!find_target(linker, object, source, &target))
        return false;
    if (relocation->kind->base == FROM_PARTNER) {
        source = map_get(partners, target);
        if (!source || relocation->addend)
            return FAIL_AT(linker->error,
                           asm_text_place_of_symbol(object->source, relocation->symbol->name),
                           "this needs the label of the instruction that has the address's upper "
                           "part, with nothing added");
        if (!find_target(linker, object, source, &target))
            return false;
    }
    target += (uint64_t)source->addend;
    uint8_t *word = code->text.data + relocation->section->file_offset + relocation->offset;
    return relocation_apply(relocation->kind, code->arch, word, place_of(source), target) ||
           FAIL_AT(linker->error, asm_text_place_of_symbol(object->source, source->symbol->name),
                   "the address of '%.200s', 0x%lx, is too far or too odd for this "
                   "instruction; load all %d bits of it",
                   source->symbol->name, target, code->arch->word_size * 8);
}

static bool link_object(const struct linker *linker, size_t function)
{
    const struct object *object = &linker->plan->objects[function];
    struct code *code = &linker->units[linker->plan->homes[function]].code;
    struct object_relocation *relocations = object->relocations;
    struct map partners = {0};
    for (size_t i = 0; i < object->relocation_count; i++)
        if (relocations[i].section->address && relocations[i].kind->flags & IS_PARTNER)
            map_put(&partners, place_of(&relocations[i]), &relocations[i]);
    bool ok = true;
    for (size_t i = 0; ok && i < object->relocation_count; i++)
        ok = !relocations[i].section->address ||
             link_place(linker, object, &relocations[i], &partners, code);
    map_deinit(&partners);
    return ok;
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
