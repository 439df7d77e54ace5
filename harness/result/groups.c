#include "harness/result/groups.h"

#include "harness/result/likely_causes.h"
#include "support/words.h"

#include <stdlib.h>

int compare_badness(struct finding_kind a, uint64_t a_stops, struct finding_kind b,
                    uint64_t b_stops)
{
    const uint64_t ranks[][2] = {
        {a.verdict < VERDICT_WRONG, b.verdict < VERDICT_WRONG},
        {a.blame, b.blame},
        {a.verdict < VERDICT_CRASH, b.verdict < VERDICT_CRASH},
        {b_stops, a_stops},
    };
    for (size_t i = 0; i < COUNT_OF(ranks); i++)
        if (ranks[i][0] != ranks[i][1])
            return ranks[i][0] < ranks[i][1] ? -1 : 1;
    return 0;
}

static int by_badness(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    int order = (2 * a->is_known + a->is_ignored) - (2 * b->is_known + b->is_ignored);
    if (order == 0)
        order = compare_badness(
            (struct finding_kind){.verdict = a->verdict, .blame = a->blame}, a->stops,
            (struct finding_kind){.verdict = b->verdict, .blame = b->blame}, b->stops);
    // The members of all groups lie in one array.
    return order ? order : (a->members > b->members) - (a->members < b->members);
}

static int by_cause(const void *left, const void *right)
{
    const struct attribution *a = left;
    const struct attribution *b = right;
    if (a->cause != b->cause)
        return a->cause < b->cause ? -1 : 1;
    if (a->ref.case_index != b->ref.case_index)
        return a->ref.case_index < b->ref.case_index ? -1 : 1;
    return (a->ref.finding_index > b->ref.finding_index) -
           (a->ref.finding_index < b->ref.finding_index);
}

static bool is_smaller(const struct case_list *list, const struct attribution *a,
                       const struct attribution *b)
{
    if (a->oddity != b->oddity)
        return a->oddity < b->oddity;
    uint64_t a_size = list->cases.items[a->ref.case_index].counts.stops;
    uint64_t b_size = list->cases.items[b->ref.case_index].counts.stops;
    if (a_size != b_size)
        return a_size < b_size;
    return finding_at(list, a->ref)->kind.verdict > finding_at(list, b->ref)->kind.verdict;
}

static const char *shared_traits(struct case_list *list, const struct group *group)
{
    const char *own = finding_at(list, group->example)->traits;
    struct text unshared = {0};
    for (size_t i = 0; i < group->member_count && own && unshared.length < strlen(own); i++)
        words_add_difference(&unshared, own, finding_at(list, group->members[i])->traits);
    struct text shared = {0};
    words_add_difference(&shared, own, text_string(&unshared));
    text_deinit(&unshared);
    return shared.length ? arena_take_text(&list->arena, &shared) : NULL;
}

/** Makes a group of the first `count` attributions, and fills `members`. */
static struct group group_of(struct case_list *list, const struct attribution *attributions,
                             size_t count, struct finding_ref *members)
{
    struct group group = {.members = members, .member_count = count};
    const struct attribution *example = attributions;
    // Two findings may be of one stop, so a case gives no more stops than it has.
    uint64_t stops_left = 0;
    for (size_t i = 0; i < count; i++) {
        members[i] = attributions[i].ref;
        const struct finding_result *finding = finding_at(list, members[i]);
        if (i == 0 || members[i].case_index != members[i - 1].case_index) {
            group.case_count++;
            stops_left = list->cases.items[members[i].case_index].counts.stops;
        }
        uint64_t stops = finding->stops < stops_left ? finding->stops : stops_left;
        stops_left -= stops;
        group.stops += stops;
        if (finding->kind.verdict > group.verdict)
            group.verdict = finding->kind.verdict;
        if (is_smaller(list, &attributions[i], example))
            example = &attributions[i];
    }
    group.example = example->ref;
    const struct finding_result *finding = finding_at(list, group.example);
    group.title = arena_string(&list->arena, finding_kind_text(finding->kind).text);
    group.blame = finding->kind.blame;
    group.is_known = finding->is_known;
    group.is_ignored = finding->is_ignored;
    group.traits = shared_traits(list, &group);
    return group;
}

struct group_list group_findings(struct case_list *list)
{
    size_t count = 0;
    struct attribution *attributions = attribute_findings(list, &count);
    qsort(attributions, count, sizeof *attributions, by_cause);
    struct finding_ref *members = arena_allocate(&list->arena, count, sizeof *members);
    size_t group_count = 0;
    for (size_t i = 0; i < count; i++)
        group_count += i == 0 || attributions[i].cause != attributions[i - 1].cause;
    struct group *groups = arena_allocate(&list->arena, group_count, sizeof *groups);
    for (size_t i = 0, first = 0, end = 0; i < group_count; i++, first = end) {
        while (end < count && attributions[end].cause == attributions[first].cause)
            end++;
        groups[i] = group_of(list, attributions + first, end - first, members + first);
    }
    free(attributions);
    qsort(groups, group_count, sizeof *groups, by_badness);
    for (size_t i = 0; i < group_count; i++)
        for (size_t j = 0; j < groups[i].member_count; j++)
            finding_at(list, groups[i].members[j])->group = i + 1;
    return (struct group_list){groups, group_count};
}
