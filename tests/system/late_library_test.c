/* Stops, exports and reductions in a library that is loaded while the program runs. */
#include "helpers/cores.h"
#include "helpers/report.h"

static const char *build_for(const char *arch)
{
    const char *path = scratch_path(formatted("late-%s", arch));
    assert_status(
        run_shell("test -e %s || %s-linux-gnu-gcc -O2 tests/programs/late_library.c -o %s", path,
                  arch, path),
        0);
    return path;
}

static const char *program(void)
{
    return build_for("x86_64");
}

static json_t *only_case(const char *path, const char *options, int status)
{
    struct run run = run_truestack("run %s %s", path, options);
    assert_status(run.outcome, status);
    return case_of(run, NULL, NULL, NULL);
}

static void names_resolve_once_their_library_is_loaded(void **state)
{
    json_int_t in_cbrt = number_at(only_case(program(), "--stop cbrt", 0), "stops");
    json_int_t in_libm = number_at(only_case(program(), "--module libm", 0), "stops");
    json_int_t from_cbrt = number_at(only_case(program(), "--module libm --from cbrt", 0), "stops");
    // libm also has a constructor before, and a destructor after.
    assert_true(0 < in_cbrt && in_cbrt < from_cbrt && from_cbrt < in_libm);
}

static void a_name_that_never_resolves_is_an_error_at_the_end(void **state)
{
    static const char *const typos[][2] = {
        {"--stop main --stop cbtr", "did you mean 'cbrt'"},
        {"--from cbtr", "did you mean 'cbrt'"},
        {"--stop main --module late-x86_64 --module lbim", "did you mean 'libm'"},
    };
    for (size_t i = 0; i < COUNT_OF(typos); i++)
        assert_contains(string_at(only_case(program(), typos[i][0], 2), "reason"), typos[i][1]);
}

static const char *damaging(const char *function)
{
    return scratch_write("damage.yaml", formatted("program: %s\nstop: cbrt@1\n"
                                                  "damage: {unreadable: %s.return_address}\n",
                                                  program(), function));
}

static void damage_can_name_a_function_of_that_library(void **state)
{
    assert_int_equal(verdict_count(only_case(damaging("cbrt"), "", 0), "gave_up"), 1);
    assert_contains(string_at(only_case(damaging("cbtr"), "", 2), "reason"), "did you mean 'cbrt'");
}

static void other_tools_read_an_exported_stop(void **state)
{
    static const char *const arches[] = {"x86_64", "aarch64"};
    for (size_t i = 0; i < COUNT_OF(arches); i++) {
        const char *folder = exported("%s --stop cbrt@1", build_for(arches[i]));
        assert_string_equal(gdb_pcs(folder), true_pcs(folder));
        assert_string_equal(eu_stack_pcs(folder), true_pcs(folder));
        assert_status(import_in(folder, "--trust cfi"), 0);
        assert_string_equal(expected_pcs(formatted("%s/s.yaml", folder)), true_pcs(folder));
    }
}

static void an_export_holds_nothing_of_where_it_was_made(void **state)
{
    const char *folder = exported("%s --stop cbrt@1", program());
    struct outcome found =
        run_shell("grep -rlF -e \"$(dirname %s)\" -e \"$PWD\" %s", program(), folder);
    assert_string_equal(found.out, "");
}

static void reduce_keeps_to_the_chosen_module(void **state)
{
    const char *out = scratch_path("reduced.yaml");
    assert_status(
        run_shell(TRUESTACK " reduce %s -u fp --module libm --from cbrt --out %s", program(), out),
        0);
    json_t *result = only_case(out, "-u fp", 1);
    assert_int_equal(number_at(result, "stops"), 1);
    assert_contains(read_whole_file(out, NULL), "cbrt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_resolve_once_their_library_is_loaded),
        cmocka_unit_test(a_name_that_never_resolves_is_an_error_at_the_end),
        cmocka_unit_test(damage_can_name_a_function_of_that_library),
        cmocka_unit_test(other_tools_read_an_exported_stop),
        cmocka_unit_test(an_export_holds_nothing_of_where_it_was_made),
        cmocka_unit_test(reduce_keeps_to_the_chosen_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
