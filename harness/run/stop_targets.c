#include "harness/run/stop_targets.h"

#include "emulated/image/module_code.h"
#include "harness/names/demangle.h"
#include "harness/names/plt.h"
#include "harness/scenario/word.h"
#include "harness/terms/terms.h"
#include "support/suggest.h"

#include <stdio.h>
#include <stdlib.h>

void stop_targets_deinit(struct stop_targets *targets)
{
    free(targets->found.items);
}

static void add_target(struct stop_targets *targets, const struct module *module, uint64_t start,
                       uint64_t size)
{
    *VECTOR_ADD(&targets->found) =
        (struct stop_target){.module = module, .start = start, .end = start + (size ? size : 1)};
}

static void add_symbols(struct stop_targets *targets, const struct module *module, const char *name)
{
    size_t count = 0;
    const struct symbol *symbols = module_symbols(module, name, &count);
    for (size_t i = 0; i < count; i++)
        add_target(targets, module, symbols[i].address, symbols[i].size);
}

static void add_body(struct stop_targets *targets, const struct module *module, const char *name)
{
    const struct image *image = targets->code_index->image;
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : 0;
    for (size_t i = 0; dot && strcasecmp(dot, ".body") == 0 && i < image->note_count; i++) {
        const struct function_note *note = &image->notes[i];
        if (&image->modules[note->module] == module && strncmp(note->name, name, length) == 0 &&
            note->name[length] == '\0')
            add_target(targets, module, note->body_start, note->body_end - note->body_start);
    }
}

/** A name that reports give to a function with no symbol. */
static void add_unnamed(struct stop_targets *targets, const struct module *module, const char *name)
{
    char *end = NULL;
    uint64_t address = is_unnamed(name) ? strtoull(name + strlen(UNNAMED_PREFIX), &end, 16) : 0;
    if (end && *end) {
        address += module->load_bias;
        if (strcmp(function_name(&(struct function_id){address, .module = module}).text, name) != 0)
            return;
    }
    if (!end || address < module->start || address >= module->end)
        return;
    struct cfi_range range = {address, address};
    code_index_table_range(targets->code_index, module, address, &range);
    add_target(targets, module, address, range.end - address);
}

static void add_demangled(struct stop_targets *targets, const struct module *module,
                          const char *name)
{
    // A library that is loaded later must not give a plain symbol a second meaning.
    if (image_symbol(targets->code_index->image, name))
        return;
    for (size_t i = 0; i < module->function_count; i++)
        if (demangles_to(module->functions[i].name, name))
            add_target(targets, module, module->functions[i].address, module->functions[i].size);
}

static void add_plt_entries(struct stop_targets *targets, const struct module *module,
                            const char *name)
{
    size_t word = module->arch->word_size;
    for (size_t i = 0; strstr(name, PLT_SUFFIX) && i < module->section_count; i++) {
        const struct section *section = &module->sections[i];
        for (uint64_t at = 0; section_is_plt(section) && at < section->size; at += word) {
            uint64_t pc = section->address + at;
            struct plt_entry entry;
            if (!plt_entry_at(module, pc, &entry) || strcmp(entry.name.text, name) != 0)
                continue;
            if (entry.start == pc || targets->found.count == 0)
                add_target(targets, module, pc, word);
            else
                targets->found.items[targets->found.count - 1].end += word;
        }
    }
}

/** The first kind of name that fits anything is the one meant. */
static void add_name(struct stop_targets *targets, const char *name)
{
    static void (*const kinds[])(struct stop_targets *, const struct module *, const char *) = {
        add_symbols, add_body, add_unnamed, add_plt_entries, add_demangled};
    const struct image *image = targets->code_index->image;
    size_t before = targets->found.count;
    for (size_t kind = 0; kind < COUNT_OF(kinds) && targets->found.count == before; kind++)
        for (size_t i = targets->module_count; i < image->module_count; i++)
            kinds[kind](targets, &image->modules[i], name);
}

static void add_point(struct stop_targets *targets, size_t spec, bool closes)
{
    const struct stop_spec *own = &targets->specs[spec];
    const struct stop_point *point = closes ? &own->last : &own->first;
    bool is_one_instruction = own->kind == STOP_POINT || own->kind == STOP_RANGE;
    size_t before = targets->found.count;
    if (point->name)
        add_name(targets, point->name);
    else if (targets->module_count == 0)
        add_target(targets, NULL, 0, UINT64_MAX);
    for (size_t i = before; i < targets->found.count; i++) {
        struct stop_target *target = &targets->found.items[i];
        target->spec = spec;
        target->closes = closes;
        target->visit = point->visit;
        target->start += point->offset;
        if (is_one_instruction)
            target->end = target->start + 1;
    }
}

/** A name that no module has may be that of code which is yet to be generated. */
static void add_generated(struct stop_targets *targets, size_t spec, bool closes)
{
    const struct stop_spec *own = &targets->specs[spec];
    const struct stop_point *point = closes ? &own->last : &own->first;
    if (point->name && stop_targets_count(targets, spec, closes) == 0)
        *VECTOR_ADD(&targets->found) = (struct stop_target){
            spec, .closes = closes, .visit = point->visit,
            .generated = {.point = point, .is_one_instruction = own->kind != STOP_NAME}};
}

void stop_targets_update(struct stop_targets *targets)
{
    for (size_t i = 0; i < targets->spec_count; i++) {
        if (targets->specs[i].kind == STOP_FIRST || targets->specs[i].kind == STOP_NEW)
            continue;
        add_point(targets, i, false);
        if (targets->specs[i].kind == STOP_RANGE)
            add_point(targets, i, true);
    }
    const struct image *image = targets->code_index->image;
    for (size_t i = 0; image->live_runtime && !targets->has_seen_runtime && i < targets->spec_count;
         i++) {
        add_generated(targets, i, false);
        add_generated(targets, i, true);
    }
    targets->has_seen_runtime = image->live_runtime;
    targets->module_count = image->module_count;
}

size_t stop_targets_count(const struct stop_targets *targets, size_t spec, bool closes)
{
    size_t count = 0;
    for (size_t i = 0; i < targets->found.count; i++)
        count += targets->found.items[i].spec == spec && targets->found.items[i].closes == closes;
    return count;
}

static bool refuse(const struct image *image, const char *name, struct place place,
                   struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    suggestion_offer_all(&suggestion,
                         (const char *const[]){"every", "first", "new", "calls", "fault", NULL});
    image_suggest_symbol(image, &suggestion);
    bool wants_body = image->note_count == 0 && strstr(name, ".body");
    return FAIL_AT(error, place, "there is no function or label '%s'%s", name,
                   wants_body ? "; only a synthesised function has a known body"
                              : suggestion_text(&suggestion));
}

bool stop_targets_check(const struct stop_targets *targets, size_t spec, struct error *error)
{
    const struct image *image = targets->code_index->image;
    const struct stop_spec *own = &targets->specs[spec];
    if (own->first.name && stop_targets_count(targets, spec, false) == 0)
        return refuse(image, own->first.name, own->place, error);
    return !own->last.name || stop_targets_count(targets, spec, true) > 0 ||
           refuse(image, own->last.name, own->place, error);
}

bool stop_is_keyword(const struct image *image, const struct stop_spec *spec, const char *keyword)
{
    if (spec->kind != STOP_NAME || !keyword_equal(spec->text, keyword))
        return false;
    for (size_t i = 0; i < image->module_count; i++) {
        size_t count = 0;
        const struct symbol *symbols = module_symbols(&image->modules[i], spec->text, &count);
        for (size_t j = 0; j < count; j++)
            if (symbols[j].is_function ||
                module_code_section_at(&image->modules[i], symbols[j].address))
                return false;
    }
    return true;
}

static size_t count_symbols(const struct image *image, const char *name)
{
    size_t total = 0;
    for (size_t i = 0; i < image->module_count; i++) {
        size_t count = 0;
        module_symbols(&image->modules[i], name, &count);
        total += count;
    }
    return total;
}

/** A symbol will do if it is the only one of its name, and a stop can spell it. */
static bool can_name(const struct image *image, const char *name)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.0123456789";
    return count_symbols(image, name) == 1 && strlen(name) < NAME_SIZE / 2 &&
           !name[strspn(name, letters)] && !strchr(".0123456789", *name) && !strstr(name, "..");
}

struct name_text selection_name_step(const struct image *image, const struct step *step)
{
    struct name_text name;
    const struct site *site = step->site;
    const struct symbol *function =
        site->module ? module_function_at(site->module, site->pc) : NULL;
    if (function && can_name(image, function->name))
        snprintf(name.text, sizeof name.text, "%s+0x%lx@%lu", function->name,
                 site->pc - function->address, step->visit);
    else
        snprintf(name.text, sizeof name.text, "0x%lx@%lu", site->pc, step->visit);
    return name;
}
