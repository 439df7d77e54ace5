/* Honest stops in code that toolchains leave without tables, and in the user's own. */
#include "helpers/cross.h"
#include "helpers/report.h"

#include "emulated/image/image.h"
#include "emulated/image/module_code.h"

#include <stdlib.h>

#define HELLO "-O2 -fasynchronous-unwind-tables tests/programs/hello.c"
#define START_UP "start-up code"

static const char *build(const char *compiler, const char *options)
{
    static int count;
    const char *path = scratch_path(formatted("program%d", count++));
    assert_status(run_shell("%s " HELLO " %s -o %s", compiler, options, path), 0);
    return path;
}

static const char *static_hello(void)
{
    static const char *path;
    return path = path ? path : build("x86_64-linux-gnu-gcc", "-static");
}

static json_t *run_case(const char *path, const char *options, int status)
{
    struct run run = run_truestack("run %s --stop first %s", path, options);
    assert_status(run.outcome, status);
    return case_of(run, NULL, NULL, NULL);
}

static json_int_t excused_in(json_t *result, const char *part)
{
    return number_at(json_object_get(result, "excused"), part);
}

static void a_correct_program_passes_with_symbols_or_without(void **state)
{
    static const struct {
        const char *compiler;
        const char *options;
        const char *part;
    } builds[] = {
        {"x86_64-linux-gnu-gcc", "-static", "linker stubs"},
        {"x86_64-linux-gnu-gcc", "-static-pie", START_UP},
        {"aarch64-linux-gnu-gcc", "-static", "linker stubs"},
        {"riscv64-linux-gnu-gcc", "-static", "the C library"},
        {"musl-gcc", "-static", "the C library"},
    };
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        const char *path = build(builds[i].compiler, builds[i].options);
        json_t *named = run_case(path, "", 0);
        path = build(builds[i].compiler, formatted("%s -s", builds[i].options));
        json_t *stripped = run_case(path, "", 0);
        assert_true(excused_in(named, START_UP) > 0 && excused_in(named, builds[i].part) > 0);
        assert_int_equal(excused_in(stripped, builds[i].part), excused_in(named, builds[i].part));
    }
}

/** It lies just after the start files' code, and its first two are in the arrays beside theirs. */
static const char *bare_object(const char *compiler)
{
    const char *source = scratch_write(
        "bare.c", "static volatile int count;\n"
                  "static void helper(void) { count++; }\n"
                  "__attribute__((destructor)) static void last(void) { helper(); }\n"
                  "__attribute__((constructor)) static void early(void) { count++; }\n");
    assert_status(
        run_shell("%s -fno-asynchronous-unwind-tables -c %s -o %s.o", compiler, source, source), 0);
    return formatted("%s.o", source);
}

static void the_users_own_code_fails_without_a_table(void **state)
{
    static const char *const compilers[] = {"x86_64-linux-gnu-gcc", "musl-gcc"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        for (int is_stripped = 0; is_stripped < 2; is_stripped++) {
            const char *options =
                formatted("-static %s %s", is_stripped ? "-s" : "", bare_object(compilers[i]));
            json_t *result = run_case(build(compilers[i], options), "", 1);
            assert_int_equal(json_array_size(json_object_get(result, "findings")), 3);
            if (!is_stripped)
                assert_string_equal(string_at(finding_of(result, "early", NULL), "blame"),
                                    "missing");
        }
    }
}

/** There main() lies just after the C library's abort() or exit(), which never return. */
static void a_stripped_main_without_a_table_is_not_taken_for_its_neighbour(void **state)
{
    static const char *const compilers[] = {"riscv64-linux-gnu-gcc", "musl-gcc"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        const char *path = build(compilers[i], "-static -s -fno-asynchronous-unwind-tables");
        assert_int_equal(json_array_size(json_object_get(run_case(path, "", 1), "findings")), 1);
    }
}

static void a_veneer_is_a_linker_stub(void **state)
{
    const char *source = scratch_write(
        "far.c", "__attribute__((section(\".far\"), noinline)) int far(int x) { return x + 1; }\n"
                 "__attribute__((constructor)) void near(void) { volatile int x = far(1); }\n");
    const char *options = formatted("-static -s %s -Wl,--section-start=.far=0x40000000", source);
    json_t *with = run_case(build("aarch64-linux-gnu-gcc -fno-ipa-cp", options), "", 0);
    json_t *without = run_case(build("aarch64-linux-gnu-gcc", "-static"), "", 0);
    assert_true(excused_in(with, "linker stubs") > excused_in(without, "linker stubs"));
}

/** libdw falls back on the frame pointer there, which skips a caller. */
static void a_wrong_frame_in_start_up_code_still_fails(void **state)
{
    json_t *result = run_case(static_hello(), "-u libdw", 1);
    json_t *finding = finding_of(result, "deregister_tm_clones", "caller skipped");
    assert_string_equal(string_at(finding, "blame"), "missing");
    assert_null(find_finding(result, "_init", NULL));
}

static void a_run_of_nothing_but_such_stops_is_no_pass(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " run %s --stop _init -v", static_hello());
    assert_status(outcome, 2);
    assert_contains(outcome.out, "every walk ends at once where the toolchain left no table");
}

static void every_report_has_the_line(void **state)
{
    const char *run =
        formatted(TRUESTACK " run %s --stop _fini.._fini+8 --stop main", static_hello());
    const char *base = scratch_path("report");
    // _fini is sub, add and ret.
    const char *line =
        "cfi: excused 3 honest stops where the toolchain left no table: 3 in " START_UP;
    assert_contains(run_shell("%s --junit %s.xml --json %s.json", run, base, base).out, line);
    assert_contains(read_whole_file(formatted("%s.xml", base), NULL), line);
    assert_contains(run_shell("%s --tap", run).out, line);
    assert_contains(run_shell(TRUESTACK " merge %s.json", base).out, line);
    assert_contains(run_shell(TRUESTACK " show %s --stop _fini -u cfi", static_hello()).out,
                    "gave_up, which is excused");
}

static void entries_for_such_stops_do_no_harm_and_an_update_removes_them(void **state)
{
    const char *entry = "in: _init, diagnosis: stopped early, verdict: gave_up, blame: missing";
    const char *scenario = scratch_write(
        "known.yaml", formatted("program: %s\nknown: [{%s}]\n", static_hello(), entry));
    assert_status(run_shell(TRUESTACK " run %s", scenario), 0);
    const char *baseline = scratch_write(
        "baseline.yaml", formatted("format: 1\nknown:\n  - {scenario: %s, unwinder: cfi, arch: "
                                   "x86_64, %s, pcs: 6}\n",
                                   static_hello(), entry));
    const char *run = formatted(TRUESTACK " run %s --baseline %s", static_hello(), baseline);
    assert_status(run_shell("%s", run), 0);
    assert_status(run_shell("%s --update-baseline", run), 0);
    assert_lacks(read_whole_file(baseline, NULL), "_init");
}

static void branch_targets_are_those_that_objdump_gives(void **state)
{
    for (const struct cross_target *target = cross_targets;
         target < cross_targets + CROSS_TARGET_COUNT; target++) {
        const char *path = build(formatted("%s-gcc", target->triple), "-static");
        struct image image;
        struct error error;
        assert_true(image_load(&image, path, &error));
        char *lines = (char *)run_shell(
                          "%s-objdump -d --no-show-raw-insn --stop-address=%lu %s | sed -nE "
                          "'s/^ *([0-9a-f]+):\\t(addr32 )?(j|b|cb|tb|call)[^#!]*[ \\t,]([0-9a-f]+) "
                          "<[^>]*>( *\\/\\/.*)?$/\\1 \\4/p'",
                          target->triple, image.modules->entry + 0x8000, path)
                          .out;
        size_t count = 0;
        for (uint64_t pc = 0; (pc = strtoull(lines, &lines, 16)); count++)
            assert_int_equal(module_instruction_at(image.modules, pc).target,
                             strtoull(lines, &lines, 16));
        assert_true(count > 500);
        image_deinit(&image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_correct_program_passes_with_symbols_or_without),
        cmocka_unit_test(the_users_own_code_fails_without_a_table),
        cmocka_unit_test(a_stripped_main_without_a_table_is_not_taken_for_its_neighbour),
        cmocka_unit_test(a_veneer_is_a_linker_stub),
        cmocka_unit_test(a_wrong_frame_in_start_up_code_still_fails),
        cmocka_unit_test(a_run_of_nothing_but_such_stops_is_no_pass),
        cmocka_unit_test(every_report_has_the_line),
        cmocka_unit_test(entries_for_such_stops_do_no_harm_and_an_update_removes_them),
        cmocka_unit_test(branch_targets_are_those_that_objdump_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
