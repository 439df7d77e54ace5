/* The last touches to a reduced scenario, and the words for what is left in it. */
#include "emulated/synth/frames.h"
#include "emulated/synth/synthesise.h"
#include "fuzz/reduce/sketch.h"
#include "harness/run/selection.h"

#include <stdlib.h>
#include <string.h>

bool was_generated(const struct scenario *scenario)
{
    const struct program *program = &scenario->program;
    for (size_t i = 0; i < program->function_count; i++) {
        const char *name = program->functions[i].name.text;
        bool is_numbered = name[0] == 'f' && name[1] && !name[1 + strspn(name + 1, "0123456789")];
        if ((!is_numbered && strcmp(name, "main") != 0) || program->functions[i].assembly.count)
            return false;
    }
    return program->function_count > 0;
}

static void rename_callee(const struct sketch *sketch, const char *const *names, struct name *name)
{
    if (name->text)
        name->text = names[function_in(&sketch->scenario.program, name->text)];
}

bool rename_in_order(struct sketch *sketch, size_t n)
{
    size_t count = sketch->scenario.program.function_count;
    if (n > 0 || !was_generated(&sketch->scenario))
        return false;
    const char **names = arena_allocate(sketch->arena, count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = i ? arena_format(sketch->arena, "f%zu", i) : "main";
    redirect_references(sketch, names, arena_allocate(sketch->arena, count, sizeof(bool)));
    for (size_t i = 0; i < count; i++) {
        struct function *function = &sketch->functions[i];
        struct actions actions = actions_of(sketch, function, 0);
        for (size_t j = 0; j < actions.count; j++)
            if (actions.items[j].kind == ACTION_CALL)
                rename_callee(sketch, names, &actions.items[j].name);
        set_actions(sketch, function, actions);
        rename_callee(sketch, names, &function->tail_call);
        rename_callee(sketch, names, &function->noreturn_call);
    }
    for (size_t i = 0; i < count; i++)
        sketch->functions[i].name.text = names[i];
    return true;
}

bool drop_absent_known(struct sketch *sketch, size_t n)
{
    size_t kept = 0;
    for (size_t i = 0; i < sketch->scenario.known_count; i++)
        if (words_include(sketch->sighting->known_in, sketch->known[i].function))
            sketch->known[kept++] = sketch->known[i];
    sketch->scenario.known_count = kept;
    return n == 0;
}

/** The generator lowered the level for damage, which may now be gone. */
bool expect_the_default(struct sketch *sketch, size_t n)
{
    struct scenario *scenario = &sketch->scenario;
    if (n > 0 || !was_generated(scenario) || scenario->level == LEVEL_FULL)
        return false;
    for (size_t i = 0; i < scenario->program.function_count; i++)
        if (sketch->functions[i].unwind_info != UNWIND_INFO_FULL)
            return false;
    scenario->level = edits_default_level(scenario->edits, scenario->edit_count);
    return true;
}

struct words {
    struct arena arena;
    VECTOR(const char *) list;
    bool names_opcodes;
};

static void note(struct words *words, bool applies, const char *word)
{
    if (applies)
        *VECTOR_ADD(&words->list) = word;
}

static void note_function(struct words *words, const struct function *function)
{
    note(words, function->shape != SHAPE_FP, function_tags[function->shape]);
    note(words, function->size > 0, function->size < PROBE_INTERVAL ? "size" : "probes");
    note(words, function->save_count > 0, "saves");
    note(words, function->record == RECORD_TOP, "record_top");
    note(words, function->sign != SIGN_NONE, function->sign == SIGN_KEY_B ? "sign_b" : "sign");
    note(words, function->recurse > 0, "recurse");
    note(words, function->tail_call.text, "tail_call");
    note(words, function->noreturn_call.text, "noreturn_call");
    note(words, function->stack.text, "stack_switch");
    note(words, function->segment > 0, "segment");
    note(words, function->assembly.count > 0, "asm");
    note(words, function->machine_code.count > 0, "bytes");
    note(words, function->unwind_info == UNWIND_INFO_BODY, "body_unwind_info");
    note(words, function->unwind_info == UNWIND_INFO_NONE, "no_unwind_info");
    note(words, function->unwind_info == UNWIND_INFO_BYTES, "bytes_unwind_info");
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
    note(words, signals->trampoline_lacks_cfi, "bare_trampoline");
    note(words, signals->walks_from_context, "context");
    note(words, stops_include_fault(scenario->stops, scenario->stop_count), "fault");
    note(words, scenario->windows_are_live, "live_windows");
    note(words, scenario->program_path.text, "program");
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void describe_features(struct text *text, const struct scenario *scenario, struct symptom symptom)
{
    // Any rule that makes no progress shows that a check for cycles is missing.
    struct words words = {.names_opcodes =
                              strcmp(symptom.diagnosis, diagnosis_names[DIAGNOSIS_LOOP]) != 0};
    for (size_t i = 0; i < scenario->program.function_count; i++)
        note_function(&words, &scenario->program.functions[i]);
    note_surroundings(&words, scenario);
    note(&words, words.list.count == 0, "plain");
    const char **list = words.list.items;
    qsort((void *)list, words.list.count, sizeof *list, compare_words);
    for (size_t i = 0; i < words.list.count; i++)
        if (i == 0 || strcmp(list[i - 1], list[i]) != 0)
            text_add(text, "%s%s", i ? " " : "", list[i]);
    free((void *)list);
    arena_deinit(&words.arena);
}
