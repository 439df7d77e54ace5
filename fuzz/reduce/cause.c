/* Words for a reduced scenario's fault, meant to be the same for every case of that fault. */
#include "emulated/synth/dialect.h"
#include "emulated/synth/frames.h"
#include "emulated/synth/key.h"
#include "emulated/synth/runtime.h"
#include "emulated/synth/table_writer.h"
#include "emulated/synth/win64_dialect.h"
#include "fuzz/reduce/candidate.h"
#include "fuzz/reduce/site.h"
#include "harness/run/selection.h"
#include "support/words.h"

#include <stdlib.h>
#include <string.h>

struct words {
    struct arena arena;
    VECTOR(const char *) list;
    bool names_opcodes;
};

static void note(struct words *words, bool applies, const char *word)
{
    if (applies && word)
        *VECTOR_ADD(&words->list) = word;
}

static void note_dialect(struct words *words, uint64_t dialect)
{
    for (size_t i = 0; dialect_word(i); i++)
        note(words, dialect >> i & 1, dialect_word(i));
}

static void note_tables(struct words *words, uint64_t tables)
{
    for (; tables; tables &= tables - 1)
        note(words, true, table_word((size_t)__builtin_ctzll(tables)));
}

static void note_function(struct words *words, const struct function *function)
{
    note(words, function->shape != SHAPE_FP, shape_names[function->shape]);
    if (function->managed)
        note(words, true, function->managed->name);
    note(words, function->scope_count > 1, INLINED_TAG);
    note(words, function->recurse >= DEEP_RECURSION, DEEP_STACK_TAG);
    note(words, function->size > 0, function->size < PROBE_INTERVAL ? "size" : "probes");
    for (const struct key *key = function_keys; key->name; key++)
        note(words, true, key_cause(key, function));
    note_dialect(words, function->dialect);
    note_tables(words, function->tables);
    for (size_t i = 0; win64_dialect_word(i); i++)
        note(words, function->win64.dialect >> i & 1, win64_dialect_word(i));
    // Once rules are reduced, their first opcode is most often the one that matters.
    if (function->unwind_info == UNWIND_INFO_BYTES)
        note(words, words->names_opcodes,
             arena_format(&words->arena, "rules_%02x", (uint8_t)*function->rules.items->text));
}

static void note_edit(struct words *words, const struct edit *edit)
{
    const char *name = edit->target.name ? edit->target.name : "address";
    const char *dot = strrchr(name, '.');
    if (edit->kind == EDIT_SET)
        note(words, true, arena_format(&words->arena, dot ? "set_slot" : "set_%s", name));
    else if (edit->kind == EDIT_WITHHOLD)
        note(words, true, "withhold");
    else
        note(words, true, "unreadable");
}

static void note_surroundings(struct words *words, const struct scenario *scenario)
{
    const struct program *program = &scenario->program;
    const struct signal_specs *signals = &scenario->signals;
    for (size_t i = 0; i < program->module_count; i++) {
        const struct module_description *module = &program->modules[i];
        note(words, i > 0, module->is_anonymous ? "anonymous" : "library");
        note(words, module->format == MODULE_PE, shape_names[SHAPE_WIN64]);
        note_dialect(words, module->dialect);
        note_tables(words, module->tables);
        note(words, module->is_registered, "registered");
        note(words, module->base || module->bias, module->base ? "base" : "bias");
        note(words, module->starts_unloaded, module->at.text ? "address_reused" : "load");
    }
    for (size_t i = 0; i < signals->count; i++) {
        note(words, true, i ? "nested" : "signal");
        note(words, signals->items[i].stack != SIGNAL_STACK_SAME, "alternate_stack");
        note(words, stops_include_fault(signals->items[i].at, signals->items[i].at_count), "fault");
    }
    for (size_t i = 0; i < scenario->edit_count; i++)
        note_edit(words, &scenario->edits[i]);
    note(words, signals->trampoline != TRAMPOLINE_CFI, "bare_trampoline");
    note(words, signals->walks_from_context, "context");
    note(words, stops_include_fault(scenario->stops, scenario->stop_count), "fault");
    note(words, scenario->windows_are_live, "live_windows");
    note(words, scenario->program_path.text, "program");
}

static void note_scenario(struct words *words, const struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->program.function_count; i++)
        note_function(words, &scenario->program.functions[i]);
    note_surroundings(words, scenario);
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/** These often stay only because they put the right junk where a faulty step looks. */
static bool is_ordinary(const char *feature)
{
    return words_include("sp leaf size saves record_top recurse tail_call library base bias "
                         "body_unwind_info",
                         feature);
}

/** What a faulty step leads to depends on what it happens to read. */
static bool is_wrong_caller(const char *diagnosis)
{
    static const enum diagnosis outcomes[] = {
        DIAGNOSIS_CALLER_SKIPPED, DIAGNOSIS_FRAME_REPEATED, DIAGNOSIS_FRAME_INVENTED,
        DIAGNOSIS_STALE_SLOT,     DIAGNOSIS_STOPPED_EARLY,  DIAGNOSIS_ROOT_MISSING,
    };
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        if (strcmp(diagnosis, diagnosis_names[outcomes[i]]) == 0)
            return true;
    return false;
}

static const char *kind_of(const char *diagnosis, bool has_trigger)
{
    bool is_wrong_value = strcmp(diagnosis, diagnosis_names[DIAGNOSIS_WRONG_SP]) == 0 ||
                          strcmp(diagnosis, diagnosis_names[DIAGNOSIS_WRONG_REGISTER]) == 0;
    return is_wrong_caller(diagnosis) || (has_trigger && is_wrong_value) ? "wrong step" : diagnosis;
}

void describe_cause(struct reduction *reduction, const struct scenario *scenario)
{
    struct symptom symptom = reduction->symptom;
    // Any rule that makes no progress shows that a check for cycles is missing.
    struct words words = {.names_opcodes =
                              strcmp(symptom.diagnosis, diagnosis_names[DIAGNOSIS_LOOP]) != 0};
    note_scenario(&words, scenario);
    bool has_trigger = false;
    for (size_t i = 0; i < words.list.count; i++)
        has_trigger |= !is_ordinary(words.list.items[i]);
    note(&words, words.list.count == 0, "plain");

    const char **list = words.list.items;
    qsort((void *)list, words.list.count, sizeof *list, compare_words);
    struct text text = {0};
    text_add(&text, "%s, %s:", kind_of(symptom.diagnosis, has_trigger), symptom.blame);
    for (size_t i = 0; i < words.list.count; i++)
        if ((i == 0 || strcmp(list[i - 1], list[i]) != 0) && !(has_trigger && is_ordinary(list[i])))
            text_add(&text, " %s", list[i]);
    reduction->cause = arena_take_text(&reduction->arena, &text);
    reduction->is_common = !has_trigger;
    free((void *)list);
    arena_deinit(&words.arena);
}

/** `wanted` is taken apart. */
static bool has_all(const char *features, char *wanted)
{
    for (const char *feature = NULL; (feature = strsep(&wanted, " "));)
        if (*feature && !words_include(features, feature))
            return false;
    return true;
}

bool cause_includes(const char *cause, const char *simpler)
{
    size_t kind_length = strcspn(simpler, ":") + 1;
    struct arena arena = {0};
    bool includes = strncmp(cause, simpler, kind_length) == 0 &&
                    has_all(cause + kind_length, arena_string(&arena, simpler + kind_length));
    arena_deinit(&arena);
    return includes;
}

static const char *all_features(struct arena *arena, const struct scenario *scenario)
{
    struct words words = {.names_opcodes = true};
    struct text features = {0};
    note_scenario(&words, scenario);
    note(&words, true, "plain");
    for (size_t i = 0; i < words.list.count; i++)
        text_add(&features, " %s", words.list.items[i]);
    free((void *)words.list.items);
    arena_deinit(&words.arena);
    return arena_take_text(arena, &features);
}

const char *widest_cause(struct arena *arena, const struct scenario *scenario,
                         struct finding_kind kind, bool has_trigger)
{
    struct name_text diagnosis = diagnosis_text(kind.diagnosis, kind.distance);
    return arena_format(arena, "%s, %s:%s", kind_of(diagnosis.text, has_trigger),
                        blame_names[kind.blame], all_features(arena, scenario));
}

size_t count_possible_causes(const struct scenario *scenario, const char *causes)
{
    struct arena arena = {0};
    const char *features = all_features(&arena, scenario);
    size_t count = 0;
    for (char *rest = arena_string(&arena, causes); rest;) {
        char *cause = strsep(&rest, "\n");
        char *site = strstr(cause, " " SITE_PREFIX);
        if (site)
            *site = '\0';
        char *colon = strchr(cause, ':');
        count += colon && has_all(features, colon + 1);
    }
    arena_deinit(&arena);
    return count;
}
