#include "harness/report/judged.h"

/** The union of the cases' `judged`, and the sum of their counts. */
struct sum {
    struct text reports;
    struct text hides;
    struct text without;
    struct counts counts;
};

static void add_sum(struct text *text, const struct sum *sum, const char *unwinder)
{
    const struct counts *counts = &sum->counts;
    text_add(text, "%s: judged [%s] at %lu stop%s, in %lu frame%s", unwinder,
             text_string(&sum->reports), counts->stops, plural(counts->stops), counts->true_frames,
             plural(counts->true_frames));
    if (words_include(text_string(&sum->reports), "registers"))
        text_add(text, "; registers: %lu recovered, %lu lost, %lu could not be judged",
                 counts->registers.recovered, counts->registers.lost, counts->registers.unjudged);
    if (sum->hides.length > 0)
        text_add(text, "; hides [%s]", text_string(&sum->hides));
    if (counts->left_out > 0)
        text_add(text, "; %lu stop%s left out", counts->left_out, plural(counts->left_out));
    if (sum->without.length > 0)
        text_add(text, " by [%s]", text_string(&sum->without));
    if (counts->abandoned > 0)
        text_add(text, "; %lu stop%s not walked", counts->abandoned, plural(counts->abandoned));
    text_add(text, "\n");
}

static void add_excused(struct text *text, const struct counts *counts, const char *unwinder)
{
    uint64_t total = counts_excused(counts);
    if (total == 0)
        return;
    text_add(text, "%s: excused %lu honest stop%s where the toolchain left no table", unwinder,
             total, plural(total));
    const char *separator = ": ";
    for (size_t i = 0; i < TOOLCHAIN_PART_COUNT; i++) {
        if (counts->excused[i] == 0)
            continue;
        text_add(text, "%s%lu in %s", separator, counts->excused[i], toolchain_part_names[i]);
        separator = ", ";
    }
    text_add(text, "\n");
}

static void add_outside_bodies(struct text *text, const struct counts *counts, const char *unwinder)
{
    uint64_t total = counts_outside_bodies(counts);
    if (total == 0)
        return;
    text_add(text, "%s: set aside %lu step%s from prologues and epilogues, which EHABI leaves out",
             unwinder, total, plural(total));
    const char *separator = ": ";
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        if (counts->outside_bodies[i] == 0)
            continue;
        text_add(text, "%s%lu %s", separator, counts->outside_bodies[i], verdict_names[i]);
        separator = ", ";
    }
    text_add(text, "\n");
}

static void add_give_ups(struct text *text, struct give_ups *give_ups, const char *unwinder)
{
    give_ups_sort(give_ups);
    for (const struct give_up *item = give_ups->items; item < give_ups->items + give_ups->count;
         item++)
        text_add(text, "%s: gave up at %lu stop%s: %s\n", unwinder, item->walks,
                 plural(item->walks), item->reason);
}

void add_what_was_judged(struct text *text, const struct case_result *cases, size_t count,
                         const char *unwinder)
{
    struct sum sum = {0};
    for (const struct case_result *result = cases; result < cases + count; result++) {
        if (strcmp(result->unwinder, unwinder) != 0)
            continue;
        words_add_difference(&sum.reports, result->judged.reports, NULL);
        words_add_difference(&sum.hides, result->judged.hides, NULL);
        words_add_difference(&sum.without, result->judged.without, NULL);
        counts_add(&sum.counts, &result->counts);
    }
    if (sum.reports.length > 0)
        add_sum(text, &sum, unwinder);
    if (words_include(text_string(&sum.reports), "methods_alone"))
        add_give_ups(text, &sum.counts.give_ups, unwinder);
    add_excused(text, &sum.counts, unwinder);
    add_outside_bodies(text, &sum.counts, unwinder);
    text_deinit(&sum.reports);
    text_deinit(&sum.hides);
    text_deinit(&sum.without);
}
