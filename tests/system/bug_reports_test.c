/* Public bug reports, and the faults of libdw and libunwind, show as their scenarios say. */
#include "helpers/report.h"

#include <glob.h>
#include <string.h>

#define BUGS SOURCE_DIR "/scenarios/bugs/"
#define FAULTS SOURCE_DIR "/scenarios/unwinders/"
#define REAL_UNWINDERS "-u cfi -u libdw -u libunwind -u libunwind:cached"

/** Scenarios that come close to provoking a walker's defect, and do not. */
static const struct control {
    const char *scenario;
    const char *walker;
} controls[] = {
    {"signature-in-fast-path-cold.yaml", "broken:cache-drops-signing"},
    {"signal-at-entry-cold.yaml", "broken:cache-drops-signal"},
    {"endless-leaf-undamaged.yaml", "broken:leaf-at-any-depth"},
    {"thread-entry-real-recursion.yaml", "broken:no-cycle-check"},
    {"alternate-stack-below.yaml", "broken:sp-must-grow"},
    {"hotspot-record-at-sp.yaml", "broken:hotspot-record-at-sp"},
    {"scan-without-decoy.yaml", "broken:credulous-scan"},
};

static void for_each_scenario(const char *folder, void (*check)(const char *path))
{
    glob_t found;
    assert_int_equal(glob(formatted("%s*.yaml", folder), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check(found.gl_pathv[i]);
    globfree(&found);
}

static const char *file_name_of(const char *path)
{
    return strrchr(path, '/') + 1;
}

/** Every case that can run has this status, and one can. */
static void assert_cases_are(struct run run, const char *status)
{
    assert_status(run.outcome, 0);
    json_t *cases = json_object_get(run.json, "cases");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const char *actual = string_at(json_array_get(cases, i), "status");
        if (strcmp(actual, "unsupported") == 0)
            continue;
        if (strcmp(actual, status) != 0)
            fail_test("a case is not %s:\n%s", status,
                      json_dumps(json_array_get(cases, i), JSON_INDENT(1)));
        count++;
    }
    assert_true(count > 0);
}

static void check_named_walkers(const char *path)
{
    for (const char *rest = read_whole_file(path, NULL); (rest = strstr(rest, "broken:")); rest++) {
        const char *walker = formatted("%.*s", (int)strcspn(rest, " ,]}\n"), rest);
        assert_cases_are(run_truestack("run '%s' -u %s", path, walker), "xfail");
    }
}

static void check_origin(const char *path)
{
    const char *text = read_whole_file(path, NULL);
    assert_contains(text, "\norigin: ");
    if (!strstr(text, "about: A control."))
        assert_contains(text, "\nknown:");
}

static void check_fault(const char *path)
{
    const char *name = file_name_of(path);
    // Long tests run these, with several versions of each unwinder.
    if (strstr(name, "lldb-") || strstr(name, "llvm-") || strstr(name, "local-") ||
        strstr(name, "libsframe-"))
        return;
    if (strstr(name, "gdb-")) {
        assert_cases_are(run_truestack("run '%s' -u gdb", path), "xfail");
        return;
    }
    const char *unwinder = strstr(name, "libdw-")     ? "libdw"
                           : strstr(name, "glibc-")   ? "glibc"
                           : strstr(name, "libgcc-")  ? "libgcc"
                           : strstr(name, "-cached-") ? "libunwind:cached"
                                                      : "libunwind";
    assert_cases_are(run_truestack("run '%s' -u %s", path, unwinder), "xfail");
}

static void the_reference_and_the_real_unwinders_do_what_the_scenarios_say(void **state)
{
    assert_status(run_truestack("run '" BUGS "' '" FAULTS "' " REAL_UNWINDERS).outcome, 0);
}

static void each_broken_walker_fails_as_reported_where_a_scenario_names_it(void **state)
{
    for_each_scenario(BUGS, check_named_walkers);
}

static void a_broken_walker_passes_its_control(void **state)
{
    for (size_t i = 0; i < COUNT_OF(controls); i++)
        assert_cases_are(
            run_truestack("run '" BUGS "%s' -u %s", controls[i].scenario, controls[i].walker),
            "pass");
}

static void every_report_has_its_address_and_says_what_fails(void **state)
{
    for_each_scenario(BUGS, check_origin);
}

static void each_real_fault_shows_in_its_library(void **state)
{
    for_each_scenario(FAULTS, check_fault);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_and_the_real_unwinders_do_what_the_scenarios_say),
        cmocka_unit_test(each_broken_walker_fails_as_reported_where_a_scenario_names_it),
        cmocka_unit_test(a_broken_walker_passes_its_control),
        cmocka_unit_test(every_report_has_its_address_and_says_what_fails),
        cmocka_unit_test(each_real_fault_shows_in_its_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
