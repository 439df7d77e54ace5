#include "harness/report/causes.h"

#include "support/map.h"
#include "support/random.h"

enum {
    EXPLAINED_LIMIT = 20,
    /** With more causes than this, so many are named again at the end. */
    RECALLED_COUNT = 5,
    /** A list goes on only while it is shorter than this. */
    LIST_WIDTH = 60,
};

typedef struct name_text member_namer(const struct case_result *result,
                                      const struct finding_result *finding);

static struct name_text unwinder_of(const struct case_result *result,
                                    const struct finding_result *finding)
{
    (void)finding;
    return printable_name(result->unwinder);
}

static struct name_text arch_of(const struct case_result *result,
                                const struct finding_result *finding)
{
    (void)finding;
    return printable_name(result->arch ? result->arch : "");
}

static struct name_text function_of(const struct case_result *result,
                                    const struct finding_result *finding)
{
    (void)result;
    return printable_name(finding_name(finding));
}

static struct name_text symptom_of(const struct case_result *result,
                                   const struct finding_result *finding)
{
    (void)result;
    return finding_kind_text(finding->kind);
}

/** Adds the different names of the group's members, if there are at least `least`. */
static void add_names(struct text *text, const struct case_list *list, const struct group *group,
                      member_namer *name_of, size_t least, const char *before, const char *after)
{
    struct map seen = {0};
    struct text names = {0};
    size_t unlisted = 0;
    for (size_t i = 0; i < group->member_count; i++) {
        struct finding_ref ref = group->members[i];
        struct name_text name = name_of(&list->cases.items[ref.case_index], finding_at(list, ref));
        if (!map_add_key(&seen, mix_string(0, name.text)))
            continue;
        if (names.length < LIST_WIDTH)
            text_add(&names, "%s%s", names.length ? ", " : "", name.text);
        else
            unlisted++;
    }
    if (unlisted)
        text_add(&names, " and %zu more", unlisted);
    if (seen.count >= least)
        text_add(text, "%s%s%s", before, text_string(&names), after);
    text_deinit(&names);
    map_deinit(&seen);
}

static void add_extent(struct text *text, const struct case_list *list, const struct group *group)
{
    text_add(text, "   %zu findings at %lu stop%s, in %zu case%s", group->member_count,
             group->stops, plural(group->stops), group->case_count, plural(group->case_count));
    add_names(text, list, group, unwinder_of, 1, " of ", "");
    add_names(text, list, group, arch_of, 1, " on ", "\n");
    add_names(text, list, group, function_of, 2, "   functions: ", "\n");
    add_names(text, list, group, symptom_of, 2, "   symptoms: ", "\n");
    if (group->traits)
        text_add(text, "   all have: %s\n", group->traits);
}

void add_cause(struct text *text, const struct case_list *list, struct group_list groups,
               size_t index, bool explains, const struct terminal_style *style)
{
    const struct group *group = &groups.items[index];
    const struct case_result *result = &list->cases.items[group->example.case_index];
    const struct finding_result *example = finding_at(list, group->example);
    text_add(text, "%sCAUSE %zu%s%s: %s; blame: %s%s\n", style->colour ? "\x1b[1m" : "", index + 1,
             group->is_known ? ", known" : "", group->is_ignored ? ", left out by --blame" : "",
             group->title, blame_phrases[group->blame], style->colour ? "\x1b[0m" : "");
    if (group->member_count > 1)
        add_extent(text, list, group);
    text_add(text, "   %s ", group->member_count > 1 ? "smallest:" : "in");
    terminal_add_case_name(text, result);
    terminal_add_place(text, result, example);
    text_add(text, "\n");
    if (explains)
        terminal_add_explanation(text, example);
}

/** The end of a log is what is read first, and the worst causes are then far above. */
static void recall_worst(struct text *text, struct group_list groups)
{
    text_add(text, "The worst of these:\n");
    for (size_t i = 0; i < RECALLED_COUNT; i++) {
        const struct group *group = &groups.items[i];
        text_add(text, "   %zu: %s in %zu case%s%s%s; blame: %s\n", i + 1, group->title,
                 group->case_count, plural(group->case_count), group->traits ? ", with " : "",
                 group->traits ? group->traits : "", blame_phrases[group->blame]);
    }
}

void add_causes(struct text *text, const struct case_list *list, struct group_list groups,
                const struct terminal_style *style)
{
    size_t shown = 0;
    size_t finding_count = 0;
    for (size_t i = 0; i < groups.count; i++)
        if (terminal_shows(style, finding_at(list, groups.items[i].example)))
            finding_count += groups.items[i].member_count;
    // Then it was explained already, and there is nothing to add.
    if (finding_count <= (style->is_brief ? 0 : 1))
        return;
    text_add(text, "%s", style->is_brief ? "\n" : "");
    for (size_t i = 0; i < groups.count; i++)
        if (terminal_shows(style, finding_at(list, groups.items[i].example)))
            add_cause(text, list, groups, i, style->is_brief && shown++ < EXPLAINED_LIMIT, style);
    if (shown > RECALLED_COUNT)
        recall_worst(text, groups);
    if (shown > 0)
        text_add(text, "-v explains each finding. For a maintainer, put `report --out DIR` in "
                       "place of a replay's `run`.\n");
    text_add(text, "\n");
}

static void add_counts(struct text *text, struct group_list groups, bool is_ignored)
{
    size_t findings[BLAME_COUNT] = {0};
    size_t causes[BLAME_COUNT] = {0};
    for (const struct group *group = groups.items; group < groups.items + groups.count; group++) {
        bool counts = !group->is_known && group->is_ignored == is_ignored;
        findings[group->blame] += counts ? group->member_count : 0;
        causes[group->blame] += counts;
    }
    size_t length = text->length;
    for (size_t i = 0; i < BLAME_COUNT; i++)
        if (causes[i])
            text_add(text, "%s%s for %zu finding%s of %zu cause%s",
                     text->length > length ? "; "
                     : is_ignored          ? "left out by --blame: "
                                           : "blame: ",
                     blame_phrases[i], findings[i], plural(findings[i]), causes[i],
                     plural(causes[i]));
    text_add(text, "%s", text->length > length ? "\n" : "");
}

void add_blame_summary(struct text *text, struct group_list groups)
{
    add_counts(text, groups, false);
    add_counts(text, groups, true);
}
