/* --call and `call`: one function of a shared library or an object file. */
#include "helpers/cross.h"
#include "helpers/report.h"

#include <stdlib.h>
#include <string.h>

enum form {
    FORM_SHARED,
    FORM_OBJECT,
    FORM_FIXED_OBJECT,
    FORM_COUNT,
};

static const char *library(size_t target, enum form form)
{
    static const char *const options[FORM_COUNT][2] = {
        {"-shared -fPIC", "library.so"}, {"-c -fPIC", "library.o"}, {"-c -fno-pic", "fixed.o"}};
    static const char *paths[CROSS_TARGET_COUNT][FORM_COUNT];
    if (!paths[target][form])
        paths[target][form] =
            cross_build(&cross_targets[target], "library.c", options[form][0], options[form][1]);
    return paths[target][form];
}

static const char *planted(size_t target)
{
    static const char *paths[CROSS_TARGET_COUNT];
    if (!paths[target])
        paths[target] = cross_build(&cross_targets[target], "planted.S", "-shared", "planted.so");
    return paths[target];
}

/** The linker gives no tables to its own stubs, so the unwinder is only required to be safe. */
static void assert_returns(const char *path, const char *arguments)
{
    assert_status(run_shell(TRUESTACK " run '%s' --expect safe --call %s", path, arguments), 0);
}

static json_t *called_function(json_t *result)
{
    return json_array_get(json_object_get(result, "coverage"), 0);
}

static uint64_t address_by_nm(size_t target, const char *path, const char *name)
{
    struct outcome listed =
        run_shell("%s-nm '%s' | grep ' %s$'", cross_targets[target].triple, path, name);
    assert_status(listed, 0);
    return strtoull(listed.out, NULL, 16);
}

static void pointers_ifuncs_and_thread_variables_work_and_no_constructor_runs(void **state)
{
    for (size_t i = 0; i < CROSS_TARGET_COUNT; i++)
        for (enum form form = 0; form < FORM_COUNT; form++)
            assert_returns(library(i, form), "check_loading");
}

static void every_kind_of_argument_arrives(void **state)
{
    for (size_t i = 0; i < CROSS_TARGET_COUNT; i++)
        assert_returns(library(i, FORM_SHARED),
                       "check_arguments --args 'buf:16, -3,str:hi,hex:1234,zero:16,twice'");
    struct outcome wrong = run_shell(
        TRUESTACK " run '%s' --call check_arguments --args buf:17,-3,str:hi,hex:1234,zero:16,twice",
        library(0, FORM_SHARED));
    assert_status(wrong, 2);
    assert_contains(wrong.err, "it traps");
}

static void an_import_that_nothing_defines_stops_the_run_and_is_named(void **state)
{
    for (size_t i = 0; i < CROSS_TARGET_COUNT; i++) {
        for (enum form form = FORM_SHARED; form <= FORM_OBJECT; form++) {
            struct run called = run_truestack("run '%s' --call use_function", library(i, form));
            assert_status(called.outcome, 2);
            assert_contains(called.outcome.err, "calls 'imported', an import");
            assert_true(number_at(case_of(called, NULL, NULL, NULL), "stops") > 0);
            assert_contains(
                run_shell(TRUESTACK " run '%s' --call use_variable", library(i, form)).err,
                "uses 'imported_variable', an import");
        }
    }
}

static void other_imports_are_bound_to_the_real_libraries(void **state)
{
    // AArch64's default way to find a thread's variables has a relocation that is not applied.
    for (size_t i = 0; i < CROSS_TARGET_COUNT; i++) {
        const char *const forms[] = {
            i == 1 ? "-shared -fPIC -mtls-dialect=trad -lc" : "-shared -fPIC -lc", "-c -fPIE"};
        for (size_t j = 0; j < COUNT_OF(forms); j++) {
            const char *path =
                cross_build(&cross_targets[i], "library_with_libc.c", forms[j], "with-libc");
            assert_returns(path, "use_libc --args str:12345 --stop use_libc");
        }
    }
    const char *path =
        cross_build(&cross_targets[0], "library_with_libc.c", "-shared -fPIC -lc", "with-libc");
    struct run run = run_truestack(
        "run '%s' --call use_libc --args str:12345 --stop strdup -u cfi -u glibc", path);
    assert_status(run.outcome, 0);
    assert_true(verdict_count(case_of(run, NULL, NULL, "glibc"), "exact") > 0);
}

static void an_import_is_bound_to_the_scenarios_function_of_that_name(void **state)
{
    for (size_t i = 0; i < CROSS_TARGET_COUNT; i++) {
        for (enum form form = 0; form < FORM_COUNT; form++) {
            const char *scenario = scratch_write(
                "import.yaml",
                formatted("program: '%s'\ncall: use_function\nargs: 3\n"
                          "functions:\n  imported: {frame: sp, saves: 2}\n"
                          "stop: imported\n"
                          "expect: {frames: [imported, use_function, _caller, _start]}\n",
                          library(i, form)));
            assert_status(run_shell(TRUESTACK " run '%s'", scenario), 0);
        }
    }
}

static void a_planted_error_is_blamed_on_the_metadata_and_its_replay_fails_too(void **state)
{
    for (size_t i = 0; i < CROSS_TARGET_COUNT; i++) {
        assert_status(run_shell(TRUESTACK " run '%s' --call sound --args 1", planted(i)), 0);
        struct run run = run_truestack("run '%s' --call planted --args 1", planted(i));
        assert_status(run.outcome, 1);
        json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "planted", NULL);
        assert_string_equal(string_at(finding, "blame"), "metadata");
        assert_int_equal(number_at(finding, "stops"), 2);
        assert_status(run_shell("%s", string_at(finding, "replay")), 1);
    }
}

static void a_branch_not_taken_is_reported_as_never_reached(void **state)
{
    // Counted in planted.S.
    static const struct {
        json_int_t instructions;
        json_int_t first;
        json_int_t last;
    } expected[CROSS_TARGET_COUNT] = {{6, 5, 13}, {6, 8, 16}, {7, 8, 16}, {5, 2, 6}};
    for (size_t i = 0; i < CROSS_TARGET_COUNT; i++) {
        struct run run = run_truestack("run '%s' --call planted --args 0", planted(i));
        assert_status(run.outcome, 0);
        json_t *function = called_function(case_of(run, NULL, NULL, NULL));
        json_t *gaps = json_object_get(function, "never_reached");
        assert_int_equal(number_at(function, "instructions"), expected[i].instructions);
        assert_int_equal(number_at(function, "ran"), expected[i].instructions - 3);
        assert_int_equal(json_array_size(gaps), 1);
        assert_int_equal(number_at(json_array_get(gaps, 0), "first_offset"), expected[i].first);
        assert_int_equal(number_at(json_array_get(gaps, 0), "last_offset"), expected[i].last);
        assert_contains(run.outcome.out, formatted("never reached: +0x%llx..+0x%llx\n",
                                                   expected[i].first, expected[i].last));
    }
}

static void an_address_is_the_one_that_nm_shows(void **state)
{
    for (enum form form = FORM_SHARED; form <= FORM_OBJECT; form++) {
        const char *path = library(1, form);
        struct run run =
            run_truestack("run '%s' --call 0x%lx", path, address_by_nm(1, path, "twice"));
        assert_status(run.outcome, 0);
        assert_string_equal(string_at(called_function(case_of(run, NULL, NULL, NULL)), "function"),
                            "twice");
    }
}

static void a_finding_reduces_to_a_scenario_that_runs_and_shows(void **state)
{
    const char *reduced = scratch_path("reduced.yaml");
    assert_status(run_shell(TRUESTACK
                            " reduce '%s' -u cfi --call planted --args 40,buf:64 --out '%s'",
                            planted(0), reduced),
                  0);
    assert_contains(read_whole_file(reduced, NULL),
                    "program: x86_64-planted.so\ncall: planted\nargs: [1, 0]\n");
    assert_status(run_shell(TRUESTACK " run '%s'", reduced), 1);
    assert_contains(run_shell(TRUESTACK " show '%s' -u cfi", reduced).out,
                    "blame: the program's tables");
}

static void glibcs_string_routines_run_in_the_versions_that_their_resolvers_choose(void **state)
{
    static const char *const calls[] = {
        "strlen --args buf:200",
        "memcpy --args zero:100,buf:100,100",
        "memset --args zero:100,7,100",
        "strcmp --args buf:100,buf:100",
    };
    for (size_t i = 0; i < GLIBC_TARGET_COUNT; i++) {
        const char *path = cross_library(&cross_targets[i], "libc.so.6");
        for (size_t j = 0; j < COUNT_OF(calls); j++) {
            struct run run = run_truestack("run '%s' --call %s", path, calls[j]);
            assert_status(run.outcome, 0);
            json_t *result = case_of(run, NULL, cross_targets[i].arch, NULL);
            assert_true(number_at(called_function(result), "ran") > 0);
            assert_true(number_at(result, "stops") > 30);
            assert_int_equal(verdict_count(result, "exact"), number_at(result, "stops"));
        }
    }
}

static void mistakes_are_refused_with_their_cause(void **state)
{
    static const char *const mistakes[][2] = {
        {"", "check one function with --call"},
        {"--call twise", "did you mean 'twice'?"},
        {"--call twice@V1", "leave the version out"},
        {"--call twice --args hello", "in argument 1 (for a text, write str:hello)"},
        {"--call imported", "but imports it"},
        {"--call table", "is not in the code"},
        {"--call twice --args buf:x", "in the argument 'buf:x'"},
        {"--call twice --args 1,,2", "is no argument"},
        {"--call twice --args buf:99999999999", "passes the limit of 64 MiB"},
        {"--call twice --args 1,2,3,4,5,6,7", "only the 6 that x86_64 passes in registers"},
        {"--args 1", "--args needs --call"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        struct outcome outcome =
            run_shell(TRUESTACK " run '%s' %s", library(0, FORM_SHARED), mistakes[i][0]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, mistakes[i][1]);
    }
    size_t size = 0;
    const char *whole = read_whole_file(library(0, FORM_SHARED), &size);
    struct outcome cut = run_shell(TRUESTACK " run '%s' --call twice",
                                   scratch_write_bytes("cut.so", whole, size / 2));
    assert_status(cut, 2);
    assert_contains(cut.err, "truncated");
}

static void mistakes_with_glibc_are_reported_with_their_likely_cause(void **state)
{
    static const char *const mistakes[][3] = {
        {"libc.so.6", "strlen", "a pointer is written as buf:64"},
        {"libc.so.6", "memchr --args zero:4,1,9000", "past the end of [argument 1]"},
        {"libc.so.6", "memcpy --args zero:300,buf:300,300", "a variable that a constructor sets"},
        {"libc.so.6", "__strlen_sse2", "is stripped"},
        {"libc.a", "strlen", "an archive"},
        {"libc.so", "strlen", "a linker script"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        struct outcome outcome =
            run_shell(TRUESTACK " run '%s' --call %s",
                      cross_library(&cross_targets[0], mistakes[i][0]), mistakes[i][1]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, mistakes[i][2]);
    }
    assert_lacks(run_shell(TRUESTACK " run '%s' --call twise", library(0, FORM_SHARED)).err,
                 "stripped");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pointers_ifuncs_and_thread_variables_work_and_no_constructor_runs),
        cmocka_unit_test(every_kind_of_argument_arrives),
        cmocka_unit_test(an_import_that_nothing_defines_stops_the_run_and_is_named),
        cmocka_unit_test(other_imports_are_bound_to_the_real_libraries),
        cmocka_unit_test(an_import_is_bound_to_the_scenarios_function_of_that_name),
        cmocka_unit_test(a_planted_error_is_blamed_on_the_metadata_and_its_replay_fails_too),
        cmocka_unit_test(a_branch_not_taken_is_reported_as_never_reached),
        cmocka_unit_test(an_address_is_the_one_that_nm_shows),
        cmocka_unit_test(a_finding_reduces_to_a_scenario_that_runs_and_shows),
        cmocka_unit_test(glibcs_string_routines_run_in_the_versions_that_their_resolvers_choose),
        cmocka_unit_test(mistakes_are_refused_with_their_cause),
        cmocka_unit_test(mistakes_with_glibc_are_reported_with_their_likely_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
