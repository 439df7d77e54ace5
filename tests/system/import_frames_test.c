/* The frames that `import` finds where tables or modules are lacking, held to the execution's. */
#include "helpers/cores.h"
#include "helpers/guest.h"

#include <string.h>

#define LIBRARIES "scenarios/layout/libraries.yaml --arch x86_64 --stop forward"
#define SOURCE "-O2 tests/programs/frame_pointers.c"
#define NO_TABLES "-fno-asynchronous-unwind-tables -fno-unwind-tables "

static const char *imported_pcs(const char *folder)
{
    return expected_pcs(formatted("%s/s.yaml", folder));
}

static void a_missing_library_ends_the_frames_and_an_update_with_it_adds_the_rest(void **state)
{
    const char *folder = exported(LIBRARIES);
    in_folder(folder, "mkdir root; mv libone.so root");
    struct outcome outcome = import_in(folder, "-u libdw");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "#1 is in libone.so, which is missing");
    assert_contains(in_folder(folder, "cat s.yaml").out, "end: unknown");
    assert_memory_equal(imported_pcs(folder), true_pcs(folder), strlen(imported_pcs(folder)));
    assert_contains(in_folder(folder, "truestack run s.yaml -u cfi -u libdw").out, "2 pass");

    assert_status(follow_advice(folder, outcome.out, "root"), 0);
    assert_string_equal(imported_pcs(folder), true_pcs(folder));
    assert_status(in_folder(folder, "truestack run s.yaml --expect full"), 0);
}

static void with_another_build_of_the_program_the_libraries_frames_are_kept(void **state)
{
    const char *folder = exported(LIBRARIES);
    const char *other = exported("scenarios/basics/three-frames.yaml --arch x86_64 --stop emit");
    in_folder(folder, formatted("mv program right; cp %s/program .", other));
    struct outcome outcome = import_in(folder, "");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "program: warning: not the program of this core");
    assert_lacks(in_folder(folder, "ls modules").out, "program");
    assert_contains(in_folder(folder, "truestack run s.yaml -u cfi -u libdw").out, "2 pass");
    assert_status(follow_advice(folder, outcome.out, "right"), 0);
    assert_string_equal(imported_pcs(folder), true_pcs(folder));
}

static void frame_pointers_give_the_true_frames_of_code_with_no_tables(void **state)
{
    static const char *const arches[] = {"x86_64", "aarch64"};
    static const char *const stops[] = {"leaf", "with_alloca", "variadic"};
    for (size_t i = 0; i < COUNT_OF(arches); i++) {
        const char *program =
            build_with_glibc(arches[i], "-fno-omit-frame-pointer " NO_TABLES SOURCE);
        for (size_t j = 0; j < COUNT_OF(stops); j++) {
            const char *folder = exported("%s --stop %s+0", program, stops[j]);
            assert_status(import_in(folder, ""), 0);
            assert_string_equal(imported_pcs(folder), true_pcs(folder));
            const char *scenario = in_folder(folder, "cat s.yaml").out;
            assert_contains(scenario, "found_by: leaf");
            assert_contains(scenario, "found_by: frame pointer");
            assert_contains(scenario, "end: root");
        }
    }
}

static void an_sp_that_no_frame_record_tells_is_not_judged(void **state)
{
    const char *path =
        scratch_write("gap.yaml", "functions: {main: {calls: f}, f: {unwind_info: none, calls: g}, "
                                  "g: {unwind_info: none, size: 64, calls: h}, h: {}}");
    const char *folder = exported("%s --arch aarch64 --stop h.body", path);
    assert_contains(import_in(folder, "").out, "found by frame pointer, with no sp");
    assert_string_equal(imported_pcs(folder), true_pcs(folder));
    // The same frames, from a program that has all its tables.
    const char *whole = scratch_write(
        "whole.yaml",
        "functions: {main: {calls: f}, f: {calls: g}, g: {size: 64, calls: h}, h: {}}");
    folder = exported("%s --arch aarch64 --stop h.body", whole);
    assert_status(import_in(folder, ""), 0);
    assert_status(in_folder(folder, "sed -i '/in: f+/s/ sp: [^,]*,//' s.yaml && "
                                    "! grep 'in: f+.* sp:' s.yaml && truestack run s.yaml"),
                  0);
}

static void a_function_that_keeps_no_frame_pointer_is_not_skipped(void **state)
{
    const char *program = build_with_glibc("x86_64", NO_TABLES SOURCE);
    const char *folder = exported("%s --stop leaf+0", program);
    struct outcome outcome = import_in(folder, "");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "Neither a table nor a frame pointer surely leads on");
    assert_memory_equal(imported_pcs(folder), true_pcs(folder), strlen(imported_pcs(folder)));
    assert_contains(outcome.out, "past #2 are unknown");
}

static void tables_in_debug_frame_or_a_debug_file_are_not_disputed_by_libunwind(void **state)
{
    const char *program = build_with_glibc("x86_64", "-g " NO_TABLES SOURCE);
    const char *folder = exported("%s --stop leaf+0", program);
    struct outcome outcome = import_in(folder, "-u libunwind");
    assert_status(outcome, 0);
    assert_string_equal(imported_pcs(folder), eu_stack_pcs(folder));

    assert_status(in_folder(folder, "rm -r modules; objcopy --only-keep-debug program split.dbg && "
                                    "objcopy -g --add-gnu-debuglink=split.dbg program && "
                                    "mv split.dbg away"),
                  0);
    assert_contains(import_in(folder, "--force").out, "in its debug file, split.dbg");
    in_folder(folder, "mv away split.dbg");
    outcome = import_in(folder, "--force");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "/split.dbg\n");
    assert_string_equal(imported_pcs(folder), true_pcs(folder));
    assert_contains(in_folder(folder, "mkdir far; mv s.yaml modules far; rm split.dbg program; "
                                      "truestack run far -u cfi -u libdw")
                        .out,
                    "2 pass");
}

static void methods_and_disputes_name_only_those_that_gave_them(void **state)
{
    const char *folder = exported("scenarios/inlined/library.yaml --arch x86_64 --stop work.body");
    assert_contains(import_in(folder, "-u libdw -u libdw:inlined").out,
                    "agreed by cfi, libdw, libdw:inlined; methods by libdw:inlined\n");

    const char *path = scratch_write("java.yaml", "functions:\n  main: {calls: outer}\n"
                                                  "  outer: {frame: hotspot.compiled, inlined: "
                                                  "[{method: inner}], calls: leaf}\n  leaf: {}\n");
    folder = exported("%s --arch x86_64 --stop outer.body", path);
    assert_contains(import_in(folder, "-u hotspot -u broken:hotspot-no-inlining").out,
                    "\nhotspot and broken:hotspot-no-inlining disagree on the methods of #0");
}

static void a_walkers_reason_for_giving_up_is_shown(void **state)
{
    const char *folder = exported(LIBRARIES);
    assert_contains(
        import_in(folder, formatted("-u %s", build_plugin("tests/programs/greedy_plugin.c"))).out,
        "At #1 greedy gave up: it only copies\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_library_ends_the_frames_and_an_update_with_it_adds_the_rest),
        cmocka_unit_test(with_another_build_of_the_program_the_libraries_frames_are_kept),
        cmocka_unit_test(frame_pointers_give_the_true_frames_of_code_with_no_tables),
        cmocka_unit_test(an_sp_that_no_frame_record_tells_is_not_judged),
        cmocka_unit_test(a_function_that_keeps_no_frame_pointer_is_not_skipped),
        cmocka_unit_test(tables_in_debug_frame_or_a_debug_file_are_not_disputed_by_libunwind),
        cmocka_unit_test(methods_and_disputes_name_only_those_that_gave_them),
        cmocka_unit_test(a_walkers_reason_for_giving_up_is_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
