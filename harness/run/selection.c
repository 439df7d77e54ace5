#include "harness/run/selection.h"

#include <stdlib.h>

static const struct image *image_of(const struct selection *selection)
{
    return selection->targets.code_index->image;
}

static void catch_up_with_modules(struct selection *selection)
{
    if (selection->targets.module_count == image_of(selection)->module_count)
        return;
    stop_targets_update(&selection->targets);
    selection->events++;
}

static bool check_names(struct selection *selection, struct error *error)
{
    catch_up_with_modules(selection);
    for (size_t i = 0; i < selection->spec_count; i++)
        if (!stop_targets_check(&selection->targets, i, error))
            return false;
    return true;
}

bool selection_init(struct selection *selection, struct code_index *code_index,
                    const struct stop_spec *specs, size_t count, struct error *error)
{
    static const struct stop_spec every = {.kind = STOP_EVERY, .text = "every"};
    const struct image *image = code_index->image;
    specs = count ? specs : &every;
    count = count ? count : 1;
    struct stop_spec *own = allocate(count, sizeof *own);
    *selection = (struct selection){
        .specs = own,
        .spec_count = count,
        .states = allocate(count, sizeof *selection->states),
        .targets = {.code_index = code_index, .specs = own, .spec_count = count},
    };
    for (size_t i = 0; i < count; i++) {
        own[i] = specs[i];
        bool is_first = stop_is_keyword(image, &specs[i], "first");
        if (!is_first && !stop_is_keyword(image, &specs[i], "new"))
            continue;
        own[i].kind = is_first ? STOP_FIRST : STOP_NEW;
        own[i].first.name = NULL;
        selection->states[i] = SPEC_ACTIVE;
        selection->has_first |= is_first;
        if (!is_first)
            novelty_init(&selection->novelty);
    }
    return image_may_grow(image) || check_names(selection, error);
}

void selection_deinit(struct selection *selection)
{
    module_filter_deinit(&selection->modules);
    thread_filter_deinit(&selection->threads);
    novelty_deinit(&selection->novelty);
    first_visits_deinit(&selection->first_visits);
    stop_targets_deinit(&selection->targets);
    free(selection->states);
    free(selection->specs);
}

static bool is_single_visit(const struct selection *selection, size_t spec)
{
    return selection->specs[spec].kind == STOP_POINT && selection->specs[spec].first.visit &&
           stop_targets_count(&selection->targets, spec, false) == 1;
}

bool stops_include_fault(const struct stop_spec *specs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (specs[i].kind == STOP_FAULT)
            return true;
    return false;
}

bool selection_names_places(const struct selection *selection)
{
    for (size_t i = 0; i < selection->spec_count; i++) {
        enum stop_kind kind = selection->specs[i].kind;
        if (kind == STOP_EVERY || kind == STOP_CALLS || kind == STOP_FIRST || kind == STOP_NEW)
            return false;
    }
    return true;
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

/** Whether the options that narrow a run let this be a stop. */
static bool is_eligible(struct selection *selection, const struct moment *moment)
{
    return thread_filter_allows(&selection->threads, moment->thread) &&
           module_filter_allows(&selection->modules, image_of(selection), moment->site->module);
}

static bool is_at(struct selection *selection, struct stop_target *target,
                  const struct moment *moment)
{
    const struct site *site = moment->site;
    if (target->generated.point)
        return generated_stop_meets(&target->generated, moment);
    bool is_there = site->pc >= target->start && site->pc < target->end &&
                    (!target->module || target->module == site->module);
    selection->may_vary |= is_there;
    return is_there && (!target->visit || target->visit == site->visits);
}

/** The ends of a range count even where they cannot be stops. */
static bool meets_target(struct selection *selection, const struct moment *moment, bool may_stop)
{
    bool is_stop = false;
    catch_up_with_modules(selection);
    for (size_t i = 0; i < selection->targets.found.count; i++) {
        struct stop_target *target = &selection->targets.found.items[i];
        enum stop_kind kind = selection->specs[target->spec].kind;
        enum spec_state *state = &selection->states[target->spec];
        if (!kind_allows(kind, moment) || (!may_stop && kind != STOP_RANGE))
            continue;
        is_stop |= kind == STOP_RANGE && *state == SPEC_ACTIVE;
        if (*state == SPEC_SPENT || !is_at(selection, target, moment) ||
            (target->closes && *state != SPEC_ACTIVE))
            continue;
        is_stop = true;
        bool is_spent =
            target->closes || (target->visit && is_single_visit(selection, target->spec));
        selection->events += is_spent || *state != SPEC_ACTIVE;
        *state = is_spent ? SPEC_SPENT : SPEC_ACTIVE;
        selection->spent_count += is_spent;
    }
    return is_stop;
}

static bool matches(struct selection *selection, const struct moment *moment)
{
    bool may_stop = is_eligible(selection, moment);
    bool is_stop = meets_target(selection, moment, may_stop);
    if (!may_stop)
        return false;
    if (selection->has_first && kind_allows(STOP_EVERY, moment))
        is_stop |= first_visits_note(&selection->first_visits, moment);
    selection->may_vary |= selection->novelty.seen != NULL;
    if (selection->novelty.seen && kind_allows(STOP_EVERY, moment))
        return novelty_chooses(&selection->novelty, moment, is_stop);
    if (moment->is_fault && is_stop)
        novelty_take_back(&selection->novelty);
    return is_stop;
}

static void count_entries(struct selection *selection, const struct moment *moment)
{
    catch_up_with_modules(selection);
    for (size_t i = 0; i < selection->targets.found.count; i++) {
        if (!selection->targets.found.items[i].generated.point)
            continue;
        generated_stop_count(&selection->targets.found.items[i].generated, moment);
        selection->may_vary = true;
    }
}

enum choice selection_pass(struct selection *selection, const struct moment *moment)
{
    if (!moment->site->module && moment->chain) {
        count_entries(selection, moment);
        if (selection->from)
            count_entries(selection->from, moment);
    }
    bool is_spent = selection->spent_count == selection->spec_count;
    selection->was_cut |=
        !is_spent && selection->max_stops && selection->chosen == selection->max_stops;
    selection->has_had_enough = is_spent || selection->was_cut;
    if (selection->from && matches(selection->from, moment)) {
        selection->events += selection->from->events + 1;
        selection->from = NULL;
    }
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

/** Then the first pass, which asks only to learn whether the run is cut short, need not ask. */
static bool never_has_enough(const struct selection *selection)
{
    bool never = !selection->from && !selection->max_stops;
    for (size_t i = 0; never && i < selection->spec_count; i++)
        never = selection->specs[i].kind == STOP_EVERY || selection->specs[i].kind == STOP_FIRST ||
                selection->specs[i].kind == STOP_CALLS;
    return never;
}

/** True if it has begun to choose every instruction, and nothing narrows or ends that. */
static bool chooses_all(const struct selection *selection)
{
    return selection->spec_count == 1 && selection->specs->kind == STOP_EVERY &&
           selection->states[0] == SPEC_ACTIVE && !selection->from && !selection->max_stops &&
           !selection->threads.name_count && !selection->modules.name_count;
}

enum choice selection_choose_or_ignore(struct selection *selection, const struct moment *moment)
{
    if (chooses_all(selection) && kind_allows(STOP_EVERY, moment) &&
        !chain_is_in_first_pass(moment->chain)) {
        selection->chosen++;
        return CHOICE_STOP;
    }
    struct selection *from = selection->from;
    selection->may_vary = false;
    if (from)
        from->may_vary = false;
    // A stop in a live runtime's code brings its chain up to date, which both passes must do alike.
    enum choice choice =
        chain_is_in_first_pass(moment->chain) && moment->site->module && never_has_enough(selection)
            ? CHOICE_SKIP
            : selection_choose(selection, moment);
    if (choice != CHOICE_SKIP || selection->may_vary || (from && from->may_vary))
        return choice;
    from = selection->from;
    bool is_thread_out = !from && !thread_filter_allows(&selection->threads, moment->thread);
    *moment->phase = 1 + is_thread_out + 2 * (selection->events + (from ? from->events : 0));
    return CHOICE_IGNORE;
}

bool selection_check_reached(struct selection *selection, struct error *error)
{
    if (selection->from && !check_names(selection->from, error))
        return false;
    // A run that was cut short might yet have loaded what is named.
    if (!selection->was_cut && !check_names(selection, error))
        return false;
    if (!selection->has_had_enough &&
        !module_filter_check(&selection->modules, image_of(selection), error))
        return false;
    if (!selection->has_had_enough && !selection->from &&
        !thread_filter_check(&selection->threads, error))
        return false;
    if (selection->from)
        return FAIL(error, "'%s', given with --from, is never reached",
                    selection->from->specs->text);
    const char *narrowing = !selection->threads.name_count
                                ? (selection->modules.name_count ? " in a chosen module" : "")
                            : selection->modules.name_count ? " in a chosen module and thread"
                                                            : " in a chosen thread";
    for (size_t i = 0; i < selection->spec_count && !selection->was_cut; i++) {
        const struct stop_spec *spec = &selection->specs[i];
        if (selection->states[i] == SPEC_UNREACHED)
            return FAIL_AT(error, spec->place, "the stop '%s' is never reached%s", spec->text,
                           spec->kind != STOP_RANGE ? narrowing : "");
        if (spec->kind == STOP_RANGE && selection->states[i] != SPEC_SPENT)
            return FAIL_AT(error, spec->place, "the end of '%s' is never reached", spec->text);
    }
    return selection->chosen > 0 || !*narrowing || FAIL(error, "no stop is%s", narrowing);
}
