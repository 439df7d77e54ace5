#include "harness/result/known.h"

#include "emulated/synth/runtime.h"

#define EXEC_PREFIX "exec:"

const char *unwinder_identity(struct arena *arena, const struct unwinder *unwinder)
{
    if (unwinder->is_built_in)
        return unwinder->label;
    // Their options say where they are, and that differs between checkouts.
    if (unwinder->is_guest || starts_with(unwinder->label, EXEC_PREFIX))
        return unwinder->declares.name;
    return arena_format(arena, "%s%s%s", unwinder->declares.name, *unwinder->options ? ":" : "",
                        unwinder->options);
}

bool unwinder_is_called(const struct unwinder *unwinder, const char *name)
{
    struct arena arena = {0};
    bool is = strcasecmp(name, unwinder->label) == 0 ||
              strcasecmp(name, unwinder_identity(&arena, unwinder)) == 0;
    arena_deinit(&arena);
    return is;
}

static bool is_a_reference(const struct unwinder *unwinder)
{
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        if (strcmp(unwinder->label, (*runtime)->reference) == 0)
            return true;
    return strcmp(unwinder->label, REFERENCE_UNWINDER) == 0 ||
           strcmp(unwinder->label, WIN64_REFERENCE_UNWINDER) == 0;
}

static bool names_unwinder(const struct known *known, struct known_scope scope)
{
    const struct unwinder *unwinder = scope.unwinder;
    for (size_t i = 0; i < known->unwinder_count; i++) {
        const char *name = known->unwinders[i].text;
        if (unwinder_is_called(unwinder, name) || (scope.is_in_scenario && !unwinder->is_built_in &&
                                                   strcasecmp(name, unwinder->declares.name) == 0))
            return true;
    }
    return false;
}

bool known_applies(const struct known *known, struct known_scope scope)
{
    return arches_allow(known->arches, scope.arch) &&
           (known->unwinder_count == 0 || names_unwinder(known, scope));
}

bool known_is_required(const struct known *known, struct known_scope scope)
{
    return known_applies(known, scope) &&
           (known->unwinder_count > 0 || is_a_reference(scope.unwinder));
}

bool known_describes(const struct known *known, struct finding_kind kind)
{
    return (known->verdict == VERDICT_COUNT || known->verdict == kind.verdict) &&
           (known->diagnosis == DIAGNOSIS_COUNT || known->diagnosis == kind.diagnosis) &&
           (known->distance == 0 || known->distance == kind.distance) &&
           (known->blame == BLAME_COUNT || known->blame == kind.blame);
}

bool known_accounts_for(const struct known *known, struct known_scope scope,
                        struct finding_kind kind)
{
    if (!known_describes(known, kind))
        return false;
    if (kind.verdict < VERDICT_CRASH)
        return known_applies(known, scope);
    bool is_meant = known->verdict != VERDICT_COUNT || known->diagnosis != DIAGNOSIS_COUNT ||
                    (scope.is_in_scenario && known->unwinder_count > 0);
    return is_meant && (known_is_anywhere(known) ? known_applies : known_is_required)(known, scope);
}
