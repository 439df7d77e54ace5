/* Unwinders that run inside the guest: libgcc, and a user's own. */
#include "helpers/cross.h"
#include "helpers/report.h"

#include <string.h>

/** Where a walk along frame records is right. */
#define CHAIN "scenarios/basics/frame-pointer-chain.yaml --stop middle.body --stop inner.body"

static void assert_all_exact(json_t *result)
{
    assert_string_equal(string_at(result, "status"), "pass");
    assert_true(number_at(result, "stops") > 0);
    assert_int_equal(verdict_count(result, "exact"), number_at(result, "stops"));
}

static void assert_libgcc_is_exact(const char *scenario)
{
    struct run run = run_truestack("run '%s' -u libgcc", scenario);
    assert_status(run.outcome, 0);
    for (size_t i = 0; i < CROSS_TARGET_COUNT; i++)
        assert_all_exact(case_of(run, NULL, cross_targets[i].arch, "libgcc"));
}

static void libgcc_is_exact_at_every_instruction_of_every_shape(void **state)
{
    assert_libgcc_is_exact("scenarios/shapes/every-shape.yaml");
}

static void
libgcc_sees_the_windows_that_the_kernel_spills_and_a_signal_beneath_its_own(void **state)
{
    assert_libgcc_is_exact(scratch_write(
        // ARM's libgcc does not know a trampoline by its code.
        "beneath.yaml", "arch: [x86_64, aarch64, sparcv9, riscv64]\n"
                        "functions:\n"
                        "  main: {calls: middle}\n"
                        "  middle: {recurse: 1}\n"
                        "  handler: {calls: leaf}\n"
                        "  leaf: {frame: leaf}\n"
                        "signal: {at: middle+0x0@2, handler: handler, trampoline: none}\n"
                        "windows: live\n"
                        "stop: leaf\n"));
}

static void libgcc_and_libdw_both_follow_the_trampolines_table_into_a_leaf(void **state)
{
    const char *scenario = scratch_write(
        "table.yaml", "functions:\n"
                      "  main: {calls: leaf}\n"
                      "  leaf: {frame: leaf}\n"
                      "  handler: {frame: leaf}\n"
                      "signal: {at: [main+0x0, leaf+0x0], handler: handler, stack: above}\n");
    assert_libgcc_is_exact(scenario);
    assert_status(run_shell(TRUESTACK " run '%s' -u cfi -u libdw", scenario), 0);
}

static void libgcc_finds_a_module_that_takes_the_place_of_another(void **state)
{
    assert_libgcc_is_exact("scenarios/layout/address-reused.yaml");
}

static void libgccs_wild_read_in_a_realigned_frame_is_a_crash_blamed_on_the_metadata(void **state)
{
    struct run run = run_truestack(
        "run '%s/realign-x86_64-gcc-O2' -u libgcc --stop aligned_with_alloca", CORPUS_DIR);
    assert_status(run.outcome, 1);
    json_t *finding =
        finding_of(case_of(run, NULL, NULL, NULL), "aligned_with_alloca", "wild read");
    assert_string_equal(string_at(finding, "verdict"), "crash");
    assert_string_equal(string_at(finding, "blame"), "metadata");
    assert_status(run_shell("%s", string_at(finding, "replay")), 1);
}

static const char *shared_unwinders(size_t target)
{
    static const char *paths[GLIBC_TARGET_COUNT];
    if (!paths[target])
        paths[target] =
            cross_build(&cross_targets[target], "guest_unwinders.c", "-shared -fPIC", "own.so");
    return paths[target];
}

static json_t *run_own(size_t target, const char *function, const char *options)
{
    return case_of(run_truestack("run " CHAIN " -u 'guest:%s:%s' --arch %s %s",
                                 shared_unwinders(target), function, cross_targets[target].arch,
                                 options),
                   NULL, NULL, NULL);
}

static void a_users_library_or_object_walks_its_own_architecture_from_the_context(void **state)
{
    for (size_t i = 0; i < GLIBC_TARGET_COUNT; i++) {
        const char *files[] = {
            shared_unwinders(i),
            cross_build(&cross_targets[i], "guest_unwinders.c", "-c -fPIC", "own.o")};
        for (size_t j = 0; j < COUNT_OF(files); j++) {
            struct run run = run_truestack("run " CHAIN " -u 'guest:%s'", files[j]);
            struct run importing = run_truestack("run " CHAIN " -u 'guest:%s:copier'", files[j]);
            assert_all_exact(case_of(importing, NULL, cross_targets[i].arch, NULL));
            assert_all_exact(case_of(run, NULL, cross_targets[i].arch, NULL));
            assert_string_equal(string_at(case_of(run, NULL, "sparcv9", NULL), "status"),
                                "unsupported");
        }
    }
}

static void what_it_writes_is_seen_by_that_walk_alone(void **state)
{
    for (size_t i = 0; i < GLIBC_TARGET_COUNT; i++)
        assert_all_exact(run_own(i, "vandal", ""));
}

static void a_crash_costs_one_stop_and_leaves_no_lock_held(void **state)
{
    json_t *result = run_own(1, "crasher", "");
    json_int_t stops = number_at(result, "stops");
    assert_true(stops > 3);
    assert_int_equal(verdict_count(result, "crash"), stops / 3);
    assert_int_equal(verdict_count(result, "exact"), stops - stops / 3);
}

static void an_abort_an_endless_loop_and_an_error_each_get_their_verdict(void **state)
{
    json_t *aborted = run_own(1, "aborter", "--max-stops 2");
    assert_int_equal(verdict_count(aborted, "crash"), 2);
    assert_contains(string_at(finding_of(aborted, NULL, "died"), "explanation"), "aborted");
    assert_int_equal(verdict_count(run_own(1, "spinner", "--max-stops 1"), "hang"), 1);
    assert_int_equal(verdict_count(run_own(1, "quitter", "--max-stops 2"), "gave_up"), 2);
}

static json_t *run_ordinary(size_t target, const char *scenario, const char *function)
{
    static const char *paths[GLIBC_TARGET_COUNT];
    if (!paths[target])
        paths[target] = cross_build(&cross_targets[target], "ordinary_unwinder.c",
                                    "-D_GNU_SOURCE -shared -fPIC -lc", "ordinary.so");
    return case_of(run_truestack("run %s -u 'guest:%s:%s' --arch %s", scenario, paths[target],
                                 function, cross_targets[target].arch),
                   NULL, NULL, NULL);
}

static void the_real_c_library_works_and_tells_of_the_snapshot(void **state)
{
    for (size_t i = 0; i < GLIBC_TARGET_COUNT; i++)
        assert_all_exact(run_ordinary(i, CHAIN " --max-stops 2", "inquirer"));
}

static void every_way_to_probe_an_address_sees_the_damage(void **state)
{
    const char *scenario = scratch_write("hidden.yaml", "functions:\n"
                                                        "  main: {size: 9000, calls: inner}\n"
                                                        "  inner: {}\n"
                                                        "stop: inner.body\n"
                                                        "damage: {unreadable: main.fp}\n");
    for (size_t i = 0; i < GLIBC_TARGET_COUNT; i++) {
        json_t *result = run_ordinary(i, scenario, "prober");
        assert_string_equal(string_at(result, "status"), "pass");
        assert_int_equal(verdict_count(result, "gave_up"), number_at(result, "stops"));
    }
}

static void an_import_that_cannot_be_met_is_one_error(void **state)
{
    struct outcome outcome =
        run_shell(TRUESTACK " run scenarios/basics -u 'guest:%s:twice'",
                  cross_build(&cross_targets[0], "library.c", "-shared -fPIC", "needy.so"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "needy.so: undefined symbol: imported");
    assert_lacks(strchr(outcome.err, '\n'), "imported");
}

static void glibc_and_libgcc_s_need_no_wrapper_and_the_second_gives_registers(void **state)
{
    const char *stops = "scenarios/basics/saved-registers.yaml --max-stops 12";
    struct run glibc = run_truestack("run %s -u glibc", stops);
    for (size_t i = 0; i < CROSS_TARGET_COUNT; i++) {
        const char *arch = cross_targets[i].arch;
        assert_all_exact(case_of(glibc, NULL, arch, NULL));
        struct run run = run_truestack("run %s --expect full --arch %s -u guest:%s", stops, arch,
                                       cross_library(&cross_targets[i], "libgcc_s.so.1"));
        assert_all_exact(case_of(run, NULL, NULL, NULL));
        assert_contains(run.outcome.out, "judged [pc sp registers]");
    }
}

static void show_names_the_frames_that_are_dropped(void **state)
{
    struct outcome outcome =
        run_shell(TRUESTACK " show scenarios/basics/three-frames.yaml --arch x86_64 --stop "
                            "parse+0x1 -u libunwind:local");
    assert_contains(outcome.out, "libunwind:local: exact");
    assert_contains(outcome.out, "are dropped: truestack_handler+0x");
    assert_contains(outcome.out, ", sigreturn\n");
}

static void a_wrapper_of_libunwind_is_held_to_the_tables_and_show_passes_on_its_output(void **state)
{
    const char *library = scratch_path("wrapper.so");
    assert_status(
        run_shell("gcc -shared -fPIC tests/programs/libunwind_wrapper.c -lunwind -o '%s'", library),
        0);
    const char *scenario = scratch_path("no-rows.yaml");
    assert_status(
        run_shell(
            "echo '{functions: {main: {calls: f}, f: {asm: push %%rax; pop %%rax; ret}}}' >'%s'",
            scenario),
        0);
    const char *options =
        formatted("'%s' --arch x86_64 --stop f+0x1 -u 'guest:%s'", scenario, library);
    struct run run = run_truestack("run %s", options);
    assert_string_equal(string_at(finding_of(case_of(run, NULL, NULL, NULL), "f", NULL), "blame"),
                        "metadata");
    assert_lacks(run.outcome.err, "walking");
    assert_contains(run_shell(TRUESTACK " show %s", options).err, "walking");
}

static void a_missing_file_or_function_is_named(void **state)
{
    struct outcome no_file = run_shell(TRUESTACK " run " CHAIN " -u guest:nowhere.so");
    assert_status(no_file, 2);
    assert_contains(no_file.err, "there is no guest library at 'nowhere.so'");
    struct outcome no_function =
        run_shell(TRUESTACK " run " CHAIN " -u 'guest:%s:walk'", shared_unwinders(0));
    assert_status(no_function, 2);
    assert_contains(no_function.err, "does not define 'walk'");
}

static void an_architecture_that_was_not_built_names_its_package(void **state)
{
    const char *copy = scratch_path("install");
    assert_status(run_shell("mkdir -p '%s/unwinders' && cd '%s' && cp " TRUESTACK " . && "
                            "cp -r " BUILD_DIR "/unwinders/libgcc.guest unwinders && "
                            "cd unwinders/libgcc.guest && rm sparcv9.so && "
                            "echo gcc-sparc64-linux-gnu >sparcv9.missing",
                            copy, copy),
                  0);
    assert_contains(run_shell("'%s/truestack' list", copy).out,
                    "sparcv9 needs gcc-sparc64-linux-gnu");
    struct outcome run = run_shell("'%s/truestack' run " CHAIN " -u libgcc --arch sparcv9", copy);
    assert_status(run, 2);
    assert_contains(run.err, "install gcc-sparc64-linux-gnu");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(libgcc_is_exact_at_every_instruction_of_every_shape),
        cmocka_unit_test(
            libgcc_sees_the_windows_that_the_kernel_spills_and_a_signal_beneath_its_own),
        cmocka_unit_test(libgcc_and_libdw_both_follow_the_trampolines_table_into_a_leaf),
        cmocka_unit_test(libgcc_finds_a_module_that_takes_the_place_of_another),
        cmocka_unit_test(libgccs_wild_read_in_a_realigned_frame_is_a_crash_blamed_on_the_metadata),
        cmocka_unit_test(a_users_library_or_object_walks_its_own_architecture_from_the_context),
        cmocka_unit_test(what_it_writes_is_seen_by_that_walk_alone),
        cmocka_unit_test(a_crash_costs_one_stop_and_leaves_no_lock_held),
        cmocka_unit_test(an_abort_an_endless_loop_and_an_error_each_get_their_verdict),
        cmocka_unit_test(the_real_c_library_works_and_tells_of_the_snapshot),
        cmocka_unit_test(every_way_to_probe_an_address_sees_the_damage),
        cmocka_unit_test(an_import_that_cannot_be_met_is_one_error),
        cmocka_unit_test(glibc_and_libgcc_s_need_no_wrapper_and_the_second_gives_registers),
        cmocka_unit_test(show_names_the_frames_that_are_dropped),
        cmocka_unit_test(
            a_wrapper_of_libunwind_is_held_to_the_tables_and_show_passes_on_its_output),
        cmocka_unit_test(a_missing_file_or_function_is_named),
        cmocka_unit_test(an_architecture_that_was_not_built_names_its_package),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
