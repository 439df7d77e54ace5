#include "fuzz/campaign/trial.h"
#include "fuzz/reduce/reduce.h"
#include "harness/judge/diagnose.h"
#include "helpers/generated.h"
#include "helpers/test.h"

#include <string.h>

enum {
    SEARCH_LIMIT = 2000,
    CASE_COUNT = 3,
    LINE_LIMIT = 15,
    TRY_LIMIT = 100,
};

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static void assert_reduces(const struct scenario *scenario, const struct settings *settings,
                           const struct suspect *suspect, const char *features)
{
    const char *label = settings->unwinders.items->label;
    struct name_text diagnosis = diagnosis_text(suspect->diagnosis, suspect->distance);
    struct symptom wanted = {verdict_names[suspect->verdict], diagnosis.text,
                             .blame = blame_names[suspect->blame]};
    struct reduction reduction;
    struct reduction again;
    struct error error;
    if (!reduce(&reduction, scenario, *scenario->arches, settings, wanted, NULL, &error) ||
        !reduce(&again, scenario, *scenario->arches, settings, wanted, NULL, &error))
        fail_test("%s: %s", label, error.message);
    const char *yaml = text_string(&reduction.yaml);
    assert_string_equal(text_string(&again.yaml), yaml);
    assert_in_range(count_lines(yaml), 1, LINE_LIMIT);
    assert_in_range(reduction.tries, 1, TRY_LIMIT);
    assert_contains(yaml, label);
    assert_string_equal(strrchr(reduction.cause, ':') + strlen(": "), features);

    struct outcome run =
        run_shell(TRUESTACK " run %s -u %s", scratch_write("reduced.yaml", yaml), label);
    assert_status(run, 1);
    assert_contains(run.out, diagnosis.text);
    reduction_deinit(&again);
    reduction_deinit(&reduction);
}

/** The first few generated programs that catch the walker must all come down to `features`. */
static void assert_cause(const char *label, const char *arch_name, const char *features)
{
    const struct settings *settings = settings_for(label);
    struct fuzz_rules rules = {arch_by_name(arch_name), MODE_INTACT,
                               &settings->unwinders.items->declares,
                               "no_unwind_info,body_unwind_info,rare_dialect"};
    struct trial trial;
    struct error error;
    assert_true(trial_init(&trial, settings, &error));
    size_t found = 0;
    for (uint64_t seed = 0; seed < SEARCH_LIMIT && found < CASE_COUNT; seed++) {
        struct scenario scenario;
        generate_from_seed(&scenario, seed, &rules);
        assert_true(trial_run(&trial, &scenario, rules.arch, &error));
        if (trial.suspect_count > 0)
            assert_reduces(&scenario, settings, trial.suspects, features);
        found += trial.suspect_count > 0;
        scenario_deinit(&scenario);
    }
    assert_int_equal(found, CASE_COUNT);
    trial_deinit(&trial);
}

static void cases_of_one_fault_come_down_to_the_features_that_it_needs(void **state)
{
    assert_cause("broken:pc-off-by-one", "sparcv9", "plain");
    assert_cause("broken:swaps-registers", "x86_64", "saves");
    assert_cause("broken:keeps-signature", "aarch64", "sign");
    assert_cause("broken:no-minus-1", "aarch64", "noreturn_call");
    assert_cause("broken:pc-must-change", "x86_64", "recurse");
    assert_cause("broken:last-segment", "x86_64", "segment");
}

static void another_symptom_than_the_wanted_one_is_no_finding(void **state)
{
    const struct settings *settings = settings_for("broken:pc-off-by-one");
    struct fuzz_rules rules = {arches[0], MODE_INTACT, &settings->unwinders.items->declares, NULL};
    struct scenario scenario;
    struct reduction reduction;
    struct error error;
    generate(&scenario, NULL, 0, &rules);
    assert_false(reduce(&reduction, &scenario, rules.arch, settings,
                        (struct symptom){.diagnosis = "pc off by 2"}, NULL, &error));
    assert_true(reduction.has_no_finding);
    reduction_deinit(&reduction);
    scenario_deinit(&scenario);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_of_one_fault_come_down_to_the_features_that_it_needs),
        cmocka_unit_test(another_symptom_than_the_wanted_one_is_no_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
