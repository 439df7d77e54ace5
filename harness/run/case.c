#include "harness/run/case.h"

#include "harness/result/known.h"

#include <stdlib.h>

void case_deinit(struct test_case *test)
{
    for (size_t i = 0; i < test->findings.count; i++)
        free(test->findings.items[i]);
    free((void *)test->findings.items);
    for (size_t i = 0; i < test->excused.count; i++)
        free(test->excused.items[i]);
    free((void *)test->excused.items);
    map_deinit(&test->by_key);
    text_deinit(&test->tags_left_out);
    records_deinit(&test->records);
}

void case_fail(struct test_case *test, const struct error *error)
{
    if (!test->has_error)
        test->error = *error;
    test->has_error = true;
}

/** Whether a check looks for a finding's history depends on -j, but for these it always does. */
static bool keeps_history(const struct test_case *test, const struct record *history)
{
    const struct finding *finding = map_get(&test->by_key, history->owner);
    return finding->ordinal >= test->counts.steps && test->by_key.count <= SHORT_REPLAY_LIMIT;
}

void case_fail_for_scenario(struct test_case *test, const struct error *error)
{
    struct error own = *error;
    if (own.kind == ERROR_INPUT && test->arch && test->arch->word_size < sizeof(uint64_t) &&
        test->scenario->program.function_count && !test->scenario->arches[0] &&
        !test->settings->arches[0])
        own.kind = ERROR_UNSUPPORTED;
    case_fail(test, &own);
}

static void add_records(struct test_case *test, const struct tally *tally)
{
    const char *bytes = (const char *)tally + tally_size(tally->finding_count);
    for (size_t done = 0; done < tally->shared_records_size;) {
        const struct record *record = (const struct record *)(bytes + done);
        done += record->size;
        if (record->kind == RECORD_HISTORY && !keeps_history(test, record))
            continue;
        struct finding *finding =
            record->kind == RECORD_FAILING_PC ? map_get(&test->by_key, record->owner) : NULL;
        if (records_absorb(&test->records, record) && finding && finding->pcs++ < OFFSET_LIMIT)
            finding->offsets[finding->pcs - 1] = record->offset;
    }
}

void case_add(struct test_case *test, const struct tally *tally)
{
    for (const struct finding *finding = tally->findings;
         finding < tally->findings + tally->finding_count; finding++) {
        struct finding *same = map_get(&test->by_key, finding->key);
        if (same) {
            finding_absorb(same, finding);
            continue;
        }
        struct finding *copy = memcpy(allocate(1, sizeof *copy), finding, sizeof *copy);
        copy->ordinal += test->counts.steps;
        // How many the check knew of, and so whether it tried this one, depends on -j.
        if (test->by_key.count >= SHORT_REPLAY_LIMIT)
            copy->replay_stop_count = 0;
        if (copy->is_excused)
            *VECTOR_ADD(&test->excused) = copy;
        else
            *VECTOR_ADD(&test->findings) = copy;
        map_put(&test->by_key, copy->key, copy);
    }
    add_records(test, tally);
    counts_add(&test->counts, &tally->counts);
    if (tally->failed)
        case_fail(test, &tally->error);
}

static bool has_other_stops(const struct test_case *test)
{
    return case_is_partial(test) || test->settings->stops.count > 0 || test->counts.left_out > 0;
}

/** Of two findings about the root that differ only in verdict, the worse speaks for both. */
static bool merge_into_earlier(struct test_case *test, size_t earlier_count,
                               struct finding *finding)
{
    for (size_t i = 0; i < earlier_count && concerns_the_root(finding->diagnosis); i++) {
        struct finding *earlier = test->findings.items[i];
        if (earlier->diagnosis != finding->diagnosis || earlier->blame != finding->blame)
            continue;
        map_put(&test->by_key, finding->key, earlier);
        if (finding->verdict > earlier->verdict) {
            finding_absorb(finding, earlier);
            *earlier = *finding;
        } else {
            finding_absorb(earlier, finding);
        }
        return true;
    }
    return false;
}

/** Why a case with no finding still says nothing of the unwinder, or NULL. */
static const char *why_nothing_was_judged(const struct test_case *test)
{
    const struct counts *counts = &test->counts;
    bool hides = test->unwinder->declares.hides;
    if (counts->past_frame_0 == 0 && test->excused.count > 0)
        return "every walk ends at once where the toolchain left no table; choose other stops";
    if (counts->past_frame_0 == 0 && counts_outside_bodies(counts) == counts->stops)
        return "every stop is in a prologue or an epilogue, which EHABI leaves out";
    if (counts->true_frames > counts->stops || counts->past_frame_0 > 0 ||
        (hides && counts->recovered_logical_frames > 0))
        return NULL;
    if (counts->left_out > 0)
        return "every stop that has a caller is left out by a tag; leave out fewer";
    if (hides)
        return counts->true_frames ? "it hides every caller at these stops"
                                   : "it hides every frame at these stops";
    // Whoever names a place in the outermost function means to test how walks end there.
    return test->stops_are_named ? NULL : "no stop has a caller; choose stops further in";
}

void case_conclude(struct test_case *test)
{
    struct error error;
    size_t kept = 0;
    for (size_t i = 0; i < test->findings.count; i++) {
        struct finding *finding = test->findings.items[i];
        if (finding->is_our_fault) {
            (void)FAIL_HARNESS(&error, "the tables that truestack made for %s are wrong",
                               finding->function.text);
            case_fail(test, &error);
        }
        if ((finding->needs_idleness && test->counts.past_frame_0 > 0) ||
            merge_into_earlier(test, kept, finding))
            free(finding);
        else
            test->findings.items[kept++] = finding;
    }
    test->findings.count = kept;
    // That fails it, however little was judged before.
    if (test->counts.abandoned > 0)
        return;
    if (test->counts.stops == 0) {
        error_set(&error, test->counts.left_out ? ERROR_UNSUPPORTED : ERROR_INPUT,
                  (struct place){0},
                  test->counts.left_out ? "every stop is left out by a tag" : "there was no stop");
        case_fail(test, &error);
    }
    const char *reason =
        test->findings.count || test->wrong_frames ? NULL : why_nothing_was_judged(test);
    if (reason) {
        (void)FAIL_UNSUPPORTED(&error, (struct place){0}, "%s", reason);
        case_fail(test, &error);
    }
    // Damage that never finds its place would make a test of nothing.
    for (size_t i = 0; i < test->scenario->edit_count && !has_other_stops(test); i++) {
        if (test->counts.applied_edits & (1U << i))
            continue;
        (void)FAIL_AT(&error, test->scenario->edits[i].place,
                      "on %s this edit does nothing: the place that it names exists at no stop",
                      test->arch->name);
        case_fail_for_scenario(test, &error);
    }
}

static struct known_scope scope_of(const struct test_case *test)
{
    return (struct known_scope){test->arch, test->unwinder, .is_in_scenario = true};
}

static bool accounts_for(const struct test_case *test, const struct known *known,
                         const struct finding *finding)
{
    return (known_is_anywhere(known) ||
            strncmp(known->function, finding->function.text, NAME_SIZE - 1) == 0) &&
           known_accounts_for(known, scope_of(test), kind_of_finding(finding));
}

const struct known *case_known_entry(const struct test_case *test, const struct finding *finding)
{
    for (size_t i = 0; i < test->scenario->known_count; i++)
        if (accounts_for(test, &test->scenario->known[i], finding))
            return &test->scenario->known[i];
    const struct suite *suite = &test->scenario->suite;
    for (size_t i = 0; i < suite->known_count; i++)
        if (known_accounts_for(&suite->known[i], scope_of(test), kind_of_finding(finding)))
            return &suite->known[i];
    return NULL;
}

bool case_is_partial(const struct test_case *test)
{
    return test->was_cut || test->settings->from.text || test->settings->modules.count > 0 ||
           test->counts.abandoned > 0;
}

/**
 * A maintainer who mends a fault cannot edit the bundled entry for it. With a baseline it is still
 * missed, so that an update can record the fix and keep the fault from coming back.
 */
static bool may_have_mended_faults(const struct test_case *test)
{
    const char *suite = test->scenario->suite.name;
    return suite && strcmp(suite, BUNDLED_SUITE) == 0 && !test->unwinder->is_built_in &&
           !test->settings->has_baseline;
}

bool case_misses(const struct test_case *test, const struct known *known)
{
    // With other stops or another level, a known finding may rightly be absent.
    const struct settings *settings = test->settings;
    if (test->has_error || !known_is_required(known, scope_of(test)) || has_other_stops(test) ||
        may_have_mended_faults(test) || known_is_anywhere(known) ||
        (settings->level != LEVEL_COUNT && settings->level != test->scenario->level))
        return false;
    for (size_t i = 0; i < test->findings.count; i++)
        if (accounts_for(test, known, test->findings.items[i]))
            return false;
    for (size_t i = 0; i < test->excused.count; i++)
        if (accounts_for(test, known, test->excused.items[i]))
            return false;
    return true;
}
