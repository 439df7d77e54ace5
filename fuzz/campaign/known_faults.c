#include "fuzz/campaign/known_faults.h"

#include "harness/baseline/identity.h"

/** Which word was overwritten says little of the fault that it shows. `blame` may be NULL. */
static const char *broadened(struct arena *arena, const char *cause, const char *blame)
{
    char *rest = arena_string(arena, cause);
    char *head = strsep(&rest, ":");
    const char *broad = blame ? arena_format(arena, "%s, %s:", strsep(&head, ","), blame)
                              : arena_format(arena, "%s:", head);
    for (const char *feature = NULL; (feature = strsep(&rest, " "));)
        if (*feature)
            broad = arena_format(arena, "%s %s", broad,
                                 strncmp(feature, "set_", strlen("set_")) == 0 ? "set" : feature);
    return broad;
}

/** A fault that shows with right tables shows with weakened ones too, under another blame. */
static bool is_case_of(const char *cause, const char *recorded)
{
    struct arena arena = {0};
    const char *simpler = broadened(&arena, recorded, NULL);
    bool is = cause_includes(broadened(&arena, cause, NULL), simpler) ||
              cause_includes(broadened(&arena, cause, blame_names[BLAME_UNWINDER]), simpler);
    arena_deinit(&arena);
    return is;
}

bool fault_is_known(const struct baseline *baseline, const struct settings *settings,
                    const struct arch *arch, struct finding_kind kind, const char *cause)
{
    struct known_scope scope = {.arch = arch, .unwinder = settings->unwinders.items};
    for (const struct baseline_entry *entry = baseline_first_entry(baseline, FUZZ_SCENARIO); entry;
         entry = entry->next) {
        if (entry->is_fixed || !known_accounts_for(&entry->common.known, scope, kind))
            continue;
        for (size_t i = 0; i < entry->common.function_count; i++)
            if (!cause || is_case_of(cause, entry->common.functions[i].text))
                return true;
    }
    return false;
}

void add_known_causes(struct text *lines, const struct baseline *baseline)
{
    for (const struct baseline_entry *entry = baseline_first_entry(baseline, FUZZ_SCENARIO); entry;
         entry = entry->next)
        for (size_t i = 0; i < entry->common.function_count; i++)
            text_add(lines, "%s\n", entry->common.functions[i].text);
}

void list_fault(struct case_list *list, const struct settings *settings, const struct arch *arch,
                const struct reduction *reduction)
{
    struct finding_result finding = {.function = arena_string(&list->arena, reduction->cause),
                                     .kind = reduction->kind};
    *VECTOR_ADD(&list->cases) = (struct case_result){
        .scenario = FUZZ_SCENARIO,
        .arch = arch->name,
        .unwinder = settings->unwinders.items->label,
        .status = STATUS_FAIL,
        .findings = arena_copy(&list->arena, &finding, sizeof finding),
        .finding_count = 1,
    };
}

bool record_faults(const char *path, const struct settings *settings, const struct case_list *list,
                   const struct fuzzed_record *record, struct baseline_changes *changes,
                   struct error *error)
{
    // A cause is the same whatever options led to it.
    struct settings plain = {.unwinders = settings->unwinders, .level = LEVEL_COUNT};
    return baseline_update(path, &plain, list, changes, error) &&
           (record->block_count == 0 || baseline_update_fuzzed(path, *record, changes, error));
}
