/* `port` and `fuzz` with a baseline. */
#include "helpers/test.h"

#include <string.h>

#define PORT "port --arch x86_64"
#define FUZZ "fuzz --arch x86_64 --mode intact --without signal --without stack_switch --runs 200"
#define FUZZ_FP                                                                                    \
    FUZZ " --runs 20 --without sp --without leaf --without alloca --without realign --without "    \
         "bytes --without noreturn_call --without tail_call"
#define UPDATE " --update-baseline"

static const char *plugin;

static int build_the_plugin(void **state)
{
    plugin = scratch_path("chosen.so");
    return run_shell("afl-clang-fast -shared -fPIC -I include -DREFERENCE='\"" BUILD_DIR
                     "/unwinders/cfi.so\"' tests/programs/chosen_faults_plugin.c -o %s",
                     plugin)
        .status;
}

static struct outcome gate(const char *faults, const char *command, const char *baseline)
{
    return run_shell("cd %s && FAULTS='%s' " TRUESTACK " %s -u %s --baseline %s", scratch_path(""),
                     faults, command, plugin, baseline);
}

static struct outcome replay(const char *faults, const char *folder)
{
    return run_shell("FAULTS='%s' " TRUESTACK " run %s -u %s", faults, scratch_path(folder),
                     plugin);
}

static void port_passes_a_recorded_fault_and_fails_a_new_or_mended_one(void **state)
{
    assert_status(gate("large", PORT, "port.known"), 2);
    assert_status(gate("large", PORT UPDATE, "port.known"), 0);
    struct outcome outcome = gate("large", PORT, "port.known");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "xfail  (2 known)");

    // The second time, --out replaces its own earlier file.
    for (int i = 0; i < 2; i++) {
        outcome = gate("large recursion", PORT " --out next.yaml", "port.known");
        assert_status(outcome, 1);
        assert_contains(outcome.out, "Fix first: rung 2,");
    }
    outcome = gate("", PORT, "port.known");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "XPASS port::big-and-dynamic-frames/1");
}

static void port_fails_a_new_fault_in_a_scenario_with_a_known_one(void **state)
{
    assert_status(gate("large", PORT UPDATE, "partial.known"), 0);
    assert_status(run_shell("sed -i '/in: fixed/d' %s", scratch_path("partial.known")), 0);
    struct outcome outcome = gate("large", PORT, "partial.known");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "FAIL  (1 known)");
}

static void fuzz_passes_a_recorded_fault_and_fails_another_with_its_diagnosis(void **state)
{
    assert_status(gate("large", FUZZ UPDATE, "fuzz.known"), 0);
    static const char *const ways[] = {FUZZ " --seed 7", FUZZ " --afl -j1"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct outcome outcome = gate("large", ways[i], "fuzz.known");
        assert_status(outcome, 0);
        assert_contains(outcome.out, "0 findings, and ");
        assert_lacks(outcome.out, "and 0 known");
        outcome = gate("large recursion", ways[i], "fuzz.known");
        assert_status(outcome, 1);
        assert_contains(outcome.out, "wrong sp");
    }
    assert_status(gate("large", FUZZ " --arch riscv64 --max-findings 1", "fuzz.known"), 1);
}

static void a_recorded_fault_that_every_program_has_hides_none_at_another_site(void **state)
{
    assert_status(gate("return", FUZZ_FP UPDATE, "plain.known"), 0);
    assert_contains(read_whole_file(scratch_path("plain.known"), NULL), "plain at_fp_epilogue");
    assert_status(gate("return", FUZZ_FP, "plain.known"), 0);
    assert_status(gate("return recursion", FUZZ_FP " --out new", "plain.known"), 1);
    assert_contains(run_shell("cat %s/*", scratch_path("new")).out, "recurse");
}

static void a_recorded_crash_hides_no_wrong_answer(void **state)
{
    assert_status(gate("abort", FUZZ UPDATE, "crash.known"), 0);
    assert_status(gate("abort", FUZZ, "crash.known"), 0);
    assert_status(gate("abort large", FUZZ " --max-findings 1", "crash.known"), 1);
}

static void a_fault_that_spreads_fails_though_its_cause_is_known(void **state)
{
    assert_status(gate("huge", FUZZ UPDATE, "spread.known"), 0);
    struct outcome outcome = gate("huge", FUZZ, "spread.known");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "Of 200 programs on record, 0 fared worse and 0 better.");
    assert_status(gate("huge", FUZZ UPDATE " --runs 30", "spread.known"), 0);
    assert_contains(gate("huge", FUZZ " --runs 150", "spread.known").out, "Of 150 programs on");
    outcome = gate("large", FUZZ " --out spread", "spread.known");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "FOUND spread/worse-");
    assert_status(replay("large", "spread"), 1);
    assert_status(replay("huge", "spread"), 0);

    outcome = gate("", FUZZ, "spread.known");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "better; --update-baseline keeps the gain");
    assert_status(run_shell("sed -i '/fuzz::/d' %s", scratch_path("spread.known")), 0);
    assert_status(gate("huge", FUZZ " --max-findings 1", "spread.known"), 1);
}

static void a_register_that_was_not_lost_on_record_must_not_be_lost(void **state)
{
    assert_status(gate("", FUZZ UPDATE, "whole.known"), 0);
    struct outcome outcome = gate("forgets", FUZZ " --out lost", "whole.known");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "register lost");
    assert_status(replay("forgets", "lost"), 1);
    assert_status(gate("forgets", FUZZ UPDATE, "whole.known"), 0);
    assert_status(gate("forgets", FUZZ, "whole.known"), 0);
}

/** As after a new version of truestack has changed the programs. */
static void a_record_of_other_programs_is_not_compared(void **state)
{
    assert_status(gate("", FUZZ UPDATE, "other.known"), 0);
    const char *path = scratch_path("other.known");
    assert_status(run_shell("sed -i -E 's/- [0-9a-f]{16} /- 1234 /' %s", path), 0);
    struct outcome outcome = gate("forgets", FUZZ, path);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "None of these programs is on record");
    assert_status(run_shell("sed -i 's/- 1234 /- 1234 x/' %s", path), 0);
    assert_contains(gate("", FUZZ, path).err, "should be a hash and up to 100 numbers");
}

static void each_command_updates_only_its_own_entries(void **state)
{
    static const char *const commands[] = {"run truestack::shapes/probed.yaml --arch x86_64", PORT,
                                           FUZZ};
    const char *path = scratch_write("all.known", "format: 1\n# Mine.\nknown:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_status(gate("large", formatted("%s" UPDATE, commands[i]), path), 0);
    const char *whole = read_whole_file(path, NULL);
    assert_contains(whole, "frames/1', arch");
    assert_status(gate("", FUZZ UPDATE, path), 0);
    assert_memory_equal(read_whole_file(path, NULL), whole,
                        (size_t)(strstr(whole, "programs:") - whole));

    assert_status(gate("", PORT UPDATE, path), 0);
    const char *rest = read_whole_file(path, NULL);
    assert_lacks(rest, "frames/1', arch");
    assert_contains(rest, "{scenario: 'fuzz::'");
    assert_contains(rest, "# Mine.\n");
    assert_status(gate("large", commands[0], path), 0);
    assert_status(gate("large", formatted(PORT " --force --out %s", path), path), 2);
    assert_string_equal(read_whole_file(path, NULL), rest);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(port_passes_a_recorded_fault_and_fails_a_new_or_mended_one),
        cmocka_unit_test(port_fails_a_new_fault_in_a_scenario_with_a_known_one),
        cmocka_unit_test(fuzz_passes_a_recorded_fault_and_fails_another_with_its_diagnosis),
        cmocka_unit_test(a_recorded_fault_that_every_program_has_hides_none_at_another_site),
        cmocka_unit_test(a_recorded_crash_hides_no_wrong_answer),
        cmocka_unit_test(a_fault_that_spreads_fails_though_its_cause_is_known),
        cmocka_unit_test(a_register_that_was_not_lost_on_record_must_not_be_lost),
        cmocka_unit_test(a_record_of_other_programs_is_not_compared),
        cmocka_unit_test(each_command_updates_only_its_own_entries),
    };
    return cmocka_run_group_tests(tests, build_the_plugin, NULL);
}
