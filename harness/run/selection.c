#include "harness/run/selection.h"

#include "harness/scenario/word.h"
#include "harness/terms/terms.h"
#include "support/suggest.h"

#include <stdio.h>
#include <stdlib.h>

static void add_target(struct selection *selection, size_t spec, const struct module *module,
                       uint64_t start, uint64_t size)
{
    *VECTOR_ADD(&selection->targets) = (struct stop_target){
        .spec = spec, .module = module, .start = start, .end = start + (size ? size : 1)};
}

/** A name that reports give to a function with no symbol. */
static void add_unnamed(struct selection *selection, struct code_index *code_index, size_t spec,
                        const char *name)
{
    char *end = NULL;
    uint64_t address = is_unnamed(name) ? strtoull(name + strlen(UNNAMED_PREFIX), &end, 16) : 0;
    for (size_t i = 0; end && !*end && i < code_index->image->module_count; i++) {
        const struct module *module = &code_index->image->modules[i];
        struct cfi_range range = {address, address};
        if (address < module->start || address >= module->end)
            continue;
        code_index_table_range(code_index, module, address, &range);
        add_target(selection, spec, module, address, range.end - address);
    }
}

static void add_body(struct selection *selection, const struct image *image, size_t spec,
                     const char *name)
{
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : 0;
    for (size_t i = 0; dot && strcasecmp(dot, ".body") == 0 && i < image->note_count; i++) {
        const struct function_note *note = &image->notes[i];
        if (strncmp(note->name, name, length) == 0 && note->name[length] == '\0')
            add_target(selection, spec, &image->modules[note->module], note->body_start,
                       note->body_end - note->body_start);
    }
}

static bool add_name(struct selection *selection, struct code_index *code_index, size_t spec,
                     const char *name, struct error *error)
{
    const struct image *image = code_index->image;
    size_t before = selection->targets.count;
    for (size_t i = 0; i < image->module_count; i++) {
        size_t count = 0;
        const struct symbol *symbols = module_symbols(&image->modules[i], name, &count);
        for (size_t j = 0; j < count; j++)
            add_target(selection, spec, &image->modules[i], symbols[j].address, symbols[j].size);
    }
    if (selection->targets.count == before)
        add_body(selection, image, spec, name);
    if (selection->targets.count == before)
        add_unnamed(selection, code_index, spec, name);
    if (selection->targets.count > before)
        return true;

    struct suggestion suggestion = {.typed = name};
    suggestion_offer_all(&suggestion,
                         (const char *const[]){"every", "new", "calls", "fault", NULL});
    image_suggest_symbol(image, &suggestion);
    bool wants_body = image->note_count == 0 && strstr(name, ".body");
    return FAIL_AT(error, selection->specs[spec].place, "there is no function or label '%s'%s",
                   name,
                   wants_body ? "; only a synthesised function has a known body"
                              : suggestion_text(&suggestion));
}

static bool add_point(struct selection *selection, struct code_index *code_index, size_t spec,
                      const struct stop_point *point, struct error *error)
{
    size_t first = selection->targets.count;
    if (!point->name)
        add_target(selection, spec, NULL, 0, 1);
    else if (!add_name(selection, code_index, spec, point->name, error))
        return false;
    for (size_t i = first; i < selection->targets.count; i++) {
        struct stop_target *target = &selection->targets.items[i];
        target->start += point->offset;
        target->end = target->start + 1;
        target->visit = point->visit;
        target->closes = point == &selection->specs[spec].last;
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

/** A symbol that is spelled just so comes first. */
static bool means_new(const struct image *image, const struct stop_spec *spec)
{
    return spec->kind == STOP_NAME && keyword_equal(spec->text, "new") &&
           count_symbols(image, spec->text) == 0;
}

bool selection_init(struct selection *selection, struct code_index *code_index,
                    const struct stop_spec *specs, size_t count, struct error *error)
{
    static const struct stop_spec every = {.kind = STOP_EVERY, .text = "every"};
    *selection = (struct selection){
        .specs = count ? specs : &every,
        .spec_count = count ? count : 1,
        .states = allocate(count, sizeof *selection->states),
    };
    for (size_t i = 0; i < selection->spec_count; i++) {
        const struct stop_spec *spec = &selection->specs[i];
        if (means_new(code_index->image, spec)) {
            novelty_init(&selection->novelty);
            selection->states[i] = SPEC_ACTIVE;
            continue;
        }
        if (spec->kind == STOP_EVERY || spec->kind == STOP_CALLS || spec->kind == STOP_FAULT)
            add_target(selection, i, NULL, 0, UINT64_MAX);
        else if (spec->kind == STOP_NAME
                     ? !add_name(selection, code_index, i, spec->first.name, error)
                     : !add_point(selection, code_index, i, &spec->first, error))
            return false;
        if (spec->kind == STOP_RANGE && !add_point(selection, code_index, i, &spec->last, error))
            return false;
    }
    return true;
}

void selection_deinit(struct selection *selection)
{
    novelty_deinit(&selection->novelty);
    free(selection->states);
    free(selection->targets.items);
}

static bool is_single_visit(const struct selection *selection, size_t spec)
{
    size_t target_count = 0;
    for (size_t i = 0; i < selection->targets.count; i++)
        target_count += selection->targets.items[i].spec == spec;
    return selection->specs[spec].kind == STOP_POINT && selection->specs[spec].first.visit &&
           target_count == 1;
}

bool stops_include_fault(const struct stop_spec *specs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (specs[i].kind == STOP_FAULT)
            return true;
    return false;
}

static bool kind_allows(enum stop_kind kind, const struct moment *moment)
{
    const struct instruction *instruction = &moment->site->instruction;
    // An address with no code is no instruction, but it can be named.
    if (moment->is_fault)
        return kind == STOP_FAULT || (kind == STOP_POINT && instruction->size == 0);
    return kind != STOP_FAULT && instruction->size && !instruction->refusal &&
           (kind != STOP_CALLS || instruction->transfer == TRANSFER_CALL);
}

static bool matches(struct selection *selection, const struct moment *moment)
{
    const struct site *site = moment->site;
    bool is_stop = false;
    for (size_t i = 0; i < selection->targets.count; i++) {
        const struct stop_target *target = &selection->targets.items[i];
        enum stop_kind kind = selection->specs[target->spec].kind;
        enum spec_state *state = &selection->states[target->spec];
        if (!kind_allows(kind, moment))
            continue;
        is_stop |= kind == STOP_RANGE && *state == SPEC_ACTIVE;
        if (site->pc < target->start || site->pc >= target->end || *state == SPEC_SPENT ||
            (target->module && target->module != site->module) ||
            (target->visit && target->visit != site->visits) ||
            (target->closes && *state != SPEC_ACTIVE))
            continue;
        is_stop = true;
        bool is_spent =
            target->closes || (target->visit && is_single_visit(selection, target->spec));
        *state = is_spent ? SPEC_SPENT : SPEC_ACTIVE;
        selection->spent_count += is_spent;
    }
    if (selection->novelty.seen && kind_allows(STOP_EVERY, moment))
        return novelty_chooses(&selection->novelty, moment, is_stop);
    if (moment->is_fault && is_stop)
        novelty_take_back(&selection->novelty);
    return is_stop;
}

enum choice selection_pass(struct selection *selection, const struct moment *moment)
{
    bool is_spent = selection->spent_count == selection->spec_count;
    selection->was_cut |=
        !is_spent && selection->max_stops && selection->chosen == selection->max_stops;
    selection->has_had_enough = is_spent || selection->was_cut;
    if (selection->from && matches(selection->from, moment))
        selection->from = NULL;
    return selection->has_had_enough ? CHOICE_ENOUGH : CHOICE_SKIP;
}

enum choice selection_choose(struct selection *selection, const struct moment *moment)
{
    if (selection_pass(selection, moment) == CHOICE_ENOUGH)
        return CHOICE_ENOUGH;
    if (selection->from || !matches(selection, moment) || moment->is_stop_already)
        return CHOICE_SKIP;
    selection->chosen++;
    return CHOICE_STOP;
}

bool selection_check_reached(const struct selection *selection, struct error *error)
{
    if (selection->from)
        return FAIL(error, "'%s', given with --from, is never reached",
                    selection->from->specs->text);
    for (size_t i = 0; i < selection->spec_count && !selection->was_cut; i++) {
        const struct stop_spec *spec = &selection->specs[i];
        if (selection->states[i] == SPEC_UNREACHED)
            return FAIL_AT(error, spec->place, "the stop '%s' is never reached", spec->text);
        if (spec->kind == STOP_RANGE && selection->states[i] != SPEC_SPENT)
            return FAIL_AT(error, spec->place, "the end of '%s' is never reached", spec->text);
    }
    return true;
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
