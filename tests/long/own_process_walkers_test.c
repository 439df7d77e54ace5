/* glibc, libunwind and LLVM's libunwind as they ship, in the folders that ci/test makes. */
#include "helpers/report.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define SHIPPED BUILD_DIR "/newest/shipped/"
#define LLVM_14 "llvm-libunwind:" SHIPPED "llvm-libunwind-14"
#define LLVM_22 "llvm-libunwind:" SHIPPED "llvm-libunwind-22"
#define LIBUNWIND_OLD "libunwind:local:" SHIPPED "libunwind-1.6.2"
#define LIBUNWIND_NEW "libunwind:local:" SHIPPED "libunwind-1.8.3"
#define LIBUNWIND_NEW_AARCH64 "libunwind:local:" SHIPPED "libunwind-1.8.1"
#define GLIBC_NEW "glibc:" SHIPPED "glibc-2.41"

static void assert_all_pass(struct run run, size_t least_count)
{
    assert_status(run.outcome, 0);
    size_t count = 0;
    json_t *cases = json_object_get(run.json, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        count += strcmp(string_at(json_array_get(cases, i), "status"), "pass") == 0;
    assert_true(count >= least_count);
}

static void each_passes_the_basic_scenarios_but_llvms_only_at_calls(void **state)
{
    const char *basics = "scenarios/basics --arch x86_64 --arch aarch64";
    assert_all_pass(run_truestack("run %s -u glibc -u " GLIBC_NEW " -u " LIBUNWIND_OLD, basics),
                    36);
    assert_all_pass(run_truestack("run scenarios/basics/stop-at-calls.yaml -u " LLVM_14), 2);
    assert_all_pass(run_truestack("run scenarios/basics/stop-at-calls.yaml -u " LLVM_22), 2);
}

static json_t *case_for(const char *scenario, const char *label)
{
    return case_of(run_truestack("run scenarios/unwinders/%s.yaml -u %s", scenario, label), NULL,
                   NULL, NULL);
}

static const char *status_for(const char *scenario, const char *label)
{
    return string_at(case_for(scenario, label), "status");
}

static void llvms_faults_are_still_in_22(void **state)
{
    const char *const scenarios[] = {"llvm-row-before", "llvm-aborts",  "llvm-signs",
                                     "llvm-set-loc",    "llvm-restore", "llvm-vector-register",
                                     "libdw-cycle"};
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        assert_string_equal(status_for(scenarios[i], LLVM_14), "xfail");
        assert_string_equal(status_for(scenarios[i], LLVM_22), "xfail");
    }
}

static void each_abort_is_told_with_its_own_words(void **state)
{
    struct run run = run_truestack("run scenarios/unwinders/llvm-aborts.yaml -v -u " LLVM_14);
    assert_contains(run.outcome.out, "its last output: libunwind: evaluateExpression");
    assert_contains(run.outcome.out, "its last output: libunwind: getSavedRegister - unsupported "
                                     "restore location for register .\n");
}

static void only_the_newer_libunwind_ends_at_the_trampoline_after_a_null_call(void **state)
{
    assert_null(find_finding(case_for("local-null-call", LIBUNWIND_OLD), NULL, "stopped early"));
    json_t *finding = finding_of(case_for("local-null-call", LIBUNWIND_NEW), NULL, "stopped early");
    assert_string_equal(string_at(finding, "blame"), "unwinder");
}

static void
glibcs_faults_and_those_of_libunwind_on_aarch64_are_where_their_entries_say(void **state)
{
    assert_string_equal(status_for("glibc-no-progress", "glibc"), "xfail");
    assert_string_equal(status_for("local-null-call", "glibc"), "xfail");
    assert_string_equal(status_for("local-null-call", GLIBC_NEW), "xfail");
    assert_string_equal(status_for("local-val-expression", LIBUNWIND_OLD), "xfail");
    assert_string_equal(status_for("local-val-expression", LIBUNWIND_NEW_AARCH64), "xfail");
    assert_string_equal(status_for("local-vector-length", LIBUNWIND_NEW_AARCH64), "xfail");
    assert_string_equal(status_for("local-zero-x29", LIBUNWIND_OLD), "pass");
    assert_string_equal(status_for("local-zero-x29", LIBUNWIND_NEW_AARCH64), "xfail");
}

static void the_faults_in_ehabi_are_where_their_entries_say(void **state)
{
    assert_string_equal(status_for("libgcc-thumb-bit", "libgcc"), "xfail");
    assert_string_equal(status_for("llvm-mixed-doubles", LLVM_22), "xfail");
    const char *const scenarios[] = {"local-arm-long-entry", "local-arm-last-byte"};
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        assert_string_equal(status_for(scenarios[i], LIBUNWIND_OLD), "xfail");
        assert_string_equal(status_for(scenarios[i], LIBUNWIND_NEW_AARCH64), "xfail");
    }
}

static void the_local_walkers_own_faults_on_x86_64_are_still_in_the_newest(void **state)
{
    const char *const scenarios[] = {"local-zero-rbp-value", "local-unchecked-expression"};
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        assert_string_equal(status_for(scenarios[i], LIBUNWIND_OLD), "xfail");
        assert_string_equal(status_for(scenarios[i], LIBUNWIND_NEW), "xfail");
    }
}

static void the_local_walker_has_libunwinds_faults_and_most_are_still_in_the_newest(void **state)
{
    const char *const scenarios[] = {"cached-neighbour", "register-number", "register-swap",
                                     "two-frame-cycle",  "undefined-rbp",   "val-offset",
                                     "guessed-sp"};
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        const char *name = formatted("libunwind-%s", scenarios[i]);
        bool is_gone = strcmp(scenarios[i], "guessed-sp") == 0;
        assert_int_not_equal(
            json_array_size(json_object_get(case_for(name, LIBUNWIND_OLD), "findings")), 0);
        json_t *newest = case_for(name, LIBUNWIND_NEW);
        assert_int_equal(verdict_count(newest, "exact") + verdict_count(newest, "gave_up") ==
                             number_at(newest, "stops"),
                         is_gone);
    }
}

/** From `show`: the frames that an unwinder reported, as far as they are in the program. */
static const char *frames_shown(const char *shown, const char *label)
{
    const char *frames = "";
    const char *row = strstr(shown, formatted("\n%s: ", label));
    assert_non_null(row);
    for (int i = 0; i < 3; i++) {
        char truth[100];
        char reported[100];
        row = strstr(row, formatted("   #%d ", i));
        assert_true(row && sscanf(row, " #%*d %99s %*s %99s", truth, reported) == 2);
        const char *frame = strcmp(reported, "same") == 0 ? truth : reported;
        if (!strchr(frame, '+') || strstr(frame, "libc"))
            break;
        frames = formatted("%s%s ", frames, frame);
    }
    return frames;
}

static void compare_with_real_handlers(const char *arch, const char *runner, const char *libunwind)
{
    const char *program = scratch_path(arch);
    assert_status(run_shell("%s-linux-gnu-gcc -O2 -fno-ipa-ra -D_GNU_SOURCE -rdynamic -o %s "
                            "tests/programs/interrupts_itself.c",
                            arch, program),
                  0);
    const char *const labels[] = {"glibc", LLVM_14, LIBUNWIND_OLD};
    const char *const files[] = {"libc.so.6", formatted(SHIPPED "llvm-libunwind-14/%s.so", arch),
                                 formatted(SHIPPED "libunwind-1.6.2/%s.so", arch)};
    const char *const names[] = {"", "unw_getcontext unw_ -1", libunwind};
    // The prologue and the epilogue.
    const char *offsets =
        run_shell(
            "%s-linux-gnu-objdump --no-show-raw-insn --prefix-addresses --disassemble=middle %s | "
            "grep -o '^[0-9a-f]* <middle+0x[0-9a-f]*' | cut -d+ -f2 >%s.offsets; "
            "head -4 %s.offsets; tail -2 %s.offsets",
            arch, program, program, program, program)
            .out;
    size_t short_count = 0;
    char offset[20];
    for (int length = 0; sscanf(offsets, "%19s%n", offset, &length) == 1; offsets += length) {
        const char *shown = run_shell(TRUESTACK " show %s --stop middle+%s -u %s -u %s -u %s",
                                      program, offset, labels[0], labels[1], labels[2])
                                .out;
        for (size_t i = 0; i < COUNT_OF(labels); i++) {
            struct outcome real =
                run_shell("LD_LIBRARY_PATH=$(dirname $(realpath %s)) %s %s %s %s %s", files[i],
                          runner, program, files[i], offset, names[i]);
            assert_status(real, 0);
            assert_string_equal(frames_shown(shown, labels[i]), real.out);
            short_count += !strstr(real.out, "outer");
        }
    }
    // LLVM's takes the row before the instruction, so wrong answers were compared too.
    assert_true(short_count > 0);
}

static void answers_equal_those_from_a_real_handler_natively(void **state)
{
    compare_with_real_handlers("x86_64", "", "_Ux86_64_getcontext _ULx86_64_ 16");
}

static void answers_equal_those_from_a_real_handler_under_qemu(void **state)
{
    compare_with_real_handlers("aarch64", "qemu-aarch64 -L /usr/aarch64-linux-gnu",
                               "getcontext _ULaarch64_ 30");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_passes_the_basic_scenarios_but_llvms_only_at_calls),
        cmocka_unit_test(llvms_faults_are_still_in_22),
        cmocka_unit_test(each_abort_is_told_with_its_own_words),
        cmocka_unit_test(only_the_newer_libunwind_ends_at_the_trampoline_after_a_null_call),
        cmocka_unit_test(
            glibcs_faults_and_those_of_libunwind_on_aarch64_are_where_their_entries_say),
        cmocka_unit_test(the_faults_in_ehabi_are_where_their_entries_say),
        cmocka_unit_test(the_local_walkers_own_faults_on_x86_64_are_still_in_the_newest),
        cmocka_unit_test(the_local_walker_has_libunwinds_faults_and_most_are_still_in_the_newest),
        cmocka_unit_test(answers_equal_those_from_a_real_handler_natively),
        cmocka_unit_test(answers_equal_those_from_a_real_handler_under_qemu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
