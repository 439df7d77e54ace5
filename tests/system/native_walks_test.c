/* Unwinders that the host's processor runs: emulation is the witness of their results. */
#include "helpers/cross.h"
#include "helpers/report.h"

#include "emulated/library/sandbox.h"

#include <unistd.h>

#define CHAIN "scenarios/basics/frame-pointer-chain.yaml --stop middle.body --stop inner.body"
#define EMULATE "TRUESTACK_EMULATE=1 "

static const char *own(const char *function)
{
    static const char *path;
    if (!path)
        path = cross_build(
            &cross_targets[0], "guest_unwinders.c",
            formatted("-shared -fPIC '-DWRITTEN_PATH=\"%s\"'", scratch_path("written")), "own.so");
    return formatted("-u 'guest:%s:%s'", path, function);
}

/** The HTML report has a sample, with its reads, of each kind of walk at each instruction. */
static struct outcome run_with_reports(const char *setting, const char *arguments)
{
    const char *html = scratch_path("report.html");
    struct outcome outcome =
        run_shell("%s" TRUESTACK " run %s --arch x86_64 -v --html '%s'", setting, arguments, html);
    outcome.out = formatted("%s%s", outcome.out, read_whole_file(html, NULL));
    return outcome;
}

static const char *same_both_ways(const char *arguments)
{
    struct outcome native = run_with_reports("", arguments);
    struct outcome emulated = run_with_reports(EMULATE, arguments);
    assert_status(native, emulated.status);
    assert_true(native.status == 0 || native.status == 1);
    size_t same = 0;
    while (native.out[same] && native.out[same] == emulated.out[same])
        same++;
    if (native.out[same] != emulated.out[same])
        fail_test("%s\nnative:   %.300s\nemulated: %.300s", arguments, native.out + same,
                  emulated.out + same);
    return native.out;
}

static void walks_are_native_unless_emulation_is_chosen(void **state)
{
    const char *command = formatted("run " CHAIN " --arch x86_64 %s", own("needs_the_host"));
    json_t *result = case_of(run_truestack("%s", command), NULL, NULL, NULL);
    assert_true(number_at(result, "stops") > 3);
    assert_int_equal(verdict_count(result, "exact"), number_at(result, "stops"));
    assert_contains(run_shell(EMULATE TRUESTACK " %s", command).out, "xgetbv");
}

static void real_unwinders_get_the_same_reports(void **state)
{
    assert_contains(same_both_ways("scenarios/layout/address-reused.yaml "
                                   "scenarios/unwinders/local-null-call.yaml "
                                   "scenarios/unwinders/llvm-restore.yaml "
                                   "-u libgcc -u glibc -u libunwind:local -u llvm-libunwind"),
                    "It read");
}

static void a_table_that_leads_to_a_wild_read_is_the_same_crash(void **state)
{
    assert_contains(same_both_ways(formatted("'%s/realign-x86_64-gcc-O2' -u libgcc", CORPUS_DIR)),
                    "wild read (crash)");
}

static void libgcc_finds_the_fdes_of_a_static_program_with_no_header(void **state)
{
    const char *program = scratch_path("static");
    assert_status(run_shell("gcc -O2 -static bench/programs/ten_deep.c -o '%s' && "
                            "! readelf -l '%s' | grep GNU_EH_FRAME",
                            program, program),
                  0);
    struct run run = run_truestack("run '%s' -u libgcc --stop compare --stop malloc", program);
    json_t *result = case_of(run, NULL, NULL, NULL);
    assert_true(number_at(result, "stops") > 100);
    assert_int_equal(verdict_count(result, "exact"), number_at(result, "stops"));
}

static void an_unwinders_state_is_the_same_through_crashes_writes_and_system_calls(void **state)
{
    const char *scenario = scratch_write("long.yaml", "functions:\n"
                                                      "  main: {calls: middle}\n"
                                                      "  middle: {recurse: 20, calls: inner}\n"
                                                      "  inner: {}\n"
                                                      "stop: [middle.body, inner.body]\n");
    const char *report = same_both_ways(formatted("'%s' %s", scenario, own("moody")));
    assert_contains(report, "(crash)");
    assert_contains(report, "(hang)");
    assert_contains(report, "(wrong)");
}

static void a_hang_is_still_counted_in_instructions(void **state)
{
    assert_contains(same_both_ways(formatted(CHAIN " --max-stops 4 %s", own("dawdler"))),
                    "the limit of instructions");
    assert_contains(same_both_ways(formatted(CHAIN " --max-stops 1 %s", own("spinner"))),
                    "the limit of instructions");
}

static void damage_is_seen(void **state)
{
    const char *scenario = scratch_write("hidden.yaml", "functions:\n"
                                                        "  main: {calls: inner}\n"
                                                        "  inner: {}\n"
                                                        "stop: inner.body\n"
                                                        "damage: {unreadable: main.fp}\n");
    assert_contains(same_both_ways(formatted("'%s' %s", scenario, own("backtrace"))),
                    "wild read (crash)");
}

static void a_system_call_does_not_reach_the_host(void **state)
{
    assert_status(run_shell(TRUESTACK " run " CHAIN " --arch x86_64 %s", own("writer")), 0);
    assert_int_equal(access(scratch_path("written"), F_OK), -1);
}

static void the_sandbox_has_nothing_of_the_hosts(void **state)
{
    struct sandbox sandbox;
    assert_true(sandbox_start(&sandbox, BUILD_DIR "/unwinders/driver/x86_64-sandbox", 0));
    assert_true(sandbox_unmap_all(&sandbox));
    assert_contains(run_shell("cat /proc/%d/status", sandbox.pid).out, "Seccomp:\t2");
    assert_string_equal(run_shell("ls /proc/%d/fd", sandbox.pid).out, "0\n1\n");
    // The kernel may take the zeroed data for the heap, and nobody can unmap its last page.
    struct outcome names = run_shell("awk '$6 { print $6 }' /proc/%d/maps | sed 's|.*/||' | "
                                     "grep -v 'heap\\|vsyscall' | sort -u",
                                     sandbox.pid);
    assert_string_equal(names.out, "memfd:sandbox\nx86_64-sandbox\n");
    sandbox_stop(&sandbox);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_are_native_unless_emulation_is_chosen),
        cmocka_unit_test(real_unwinders_get_the_same_reports),
        cmocka_unit_test(a_table_that_leads_to_a_wild_read_is_the_same_crash),
        cmocka_unit_test(libgcc_finds_the_fdes_of_a_static_program_with_no_header),
        cmocka_unit_test(an_unwinders_state_is_the_same_through_crashes_writes_and_system_calls),
        cmocka_unit_test(a_hang_is_still_counted_in_instructions),
        cmocka_unit_test(damage_is_seen),
        cmocka_unit_test(a_system_call_does_not_reach_the_host),
        cmocka_unit_test(the_sandbox_has_nothing_of_the_hosts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
