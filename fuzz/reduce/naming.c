/* The last touches to a reduced scenario. */
#include "fuzz/reduce/candidate.h"
#include "support/words.h"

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

static void rename_callee(const struct candidate *candidate, const char *const *names,
                          struct name *name)
{
    if (name->text)
        name->text = names[function_in(&candidate->scenario.program, name->text)];
}

bool rename_in_order(struct candidate *candidate, size_t n)
{
    size_t count = candidate->scenario.program.function_count;
    if (n > 0 || !was_generated(&candidate->scenario))
        return false;
    const char **names = arena_allocate(candidate->arena, count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = i ? arena_format(candidate->arena, "f%zu", i) : "main";
    redirect_references(candidate, names, arena_allocate(candidate->arena, count, sizeof(bool)));
    for (size_t i = 0; i < count; i++) {
        struct function *function = &candidate->functions[i];
        struct actions actions = actions_of(candidate, function, 0);
        for (size_t j = 0; j < actions.count; j++)
            if (actions.items[j].kind == ACTION_CALL)
                rename_callee(candidate, names, &actions.items[j].name);
        set_actions(candidate, function, actions);
        rename_callee(candidate, names, &function->tail_call);
        rename_callee(candidate, names, &function->noreturn_call);
    }
    for (size_t i = 0; i < count; i++)
        candidate->functions[i].name.text = names[i];
    return true;
}

/** An entry for any unwinder says how a mended one may still fail where the culprit lacks tables.
 */
static bool is_worth_keeping(const struct known *known, const struct probe_result *probed)
{
    return known_is_anywhere(known) || words_include(probed->known_in, known->function) ||
           (known->unwinder_count == 0 && known->blame == BLAME_MISSING &&
            strcmp(known->function, probed->culprit) == 0);
}

bool drop_absent_known(struct candidate *candidate, size_t n)
{
    size_t kept = 0;
    for (size_t i = 0; i < candidate->scenario.known_count; i++)
        if (is_worth_keeping(&candidate->known[i], candidate->probed))
            candidate->known[kept++] = candidate->known[i];
    candidate->scenario.known_count = kept;
    return n == 0;
}

/** The generator chose the level for damage or for lost registers, which may play no part. */
bool expect_the_default(struct candidate *candidate, size_t n)
{
    struct scenario *scenario = &candidate->scenario;
    if (n > 0 || !was_generated(scenario) ||
        strcmp(candidate->probed->symptom.blame, blame_names[BLAME_MISSING]) == 0)
        return false;
    for (size_t i = 0; i < scenario->program.function_count; i++)
        if (candidate->functions[i].unwind_info != UNWIND_INFO_FULL)
            return false;
    scenario->level = edits_default_level(scenario->edits, scenario->edit_count);
    return true;
}
