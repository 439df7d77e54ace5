/* `truestack report`: a folder that a maintainer can use as it is. */
#include "helpers/guest.h"
#include "helpers/report.h"

#include <string.h>

static const char *report_in(const char *folder)
{
    return read_whole_file(formatted("%s/report.md", folder), NULL);
}

/** Runs the report's command in a copy of the folder, as its reader would. */
static struct outcome reproduce(const char *folder)
{
    const char *command = strstr(report_in(folder), "```sh\n") + strlen("```sh\n");
    return run_shell("mv %s %s-sent && cd %s-sent && PATH=" BUILD_DIR ":$PATH && %.*s", folder,
                     folder, folder, (int)strcspn(command, "\n"), command);
}

static void a_replay_becomes_a_folder_that_shows_the_fault(void **state)
{
    struct run run = run_truestack("run scenarios/basics/three-frames.yaml --arch aarch64 "
                                   "--expect full -u broken:wrong-sp");
    const char *replay =
        string_at(finding_of(case_of(run, NULL, NULL, NULL), "parse", NULL), "replay");
    const char *folder = scratch_path("replay");
    assert_status(run_shell(TRUESTACK " report --out %s %s", folder, strstr(replay, " run ") + 5),
                  0);
    const char *report = report_in(folder);
    assert_contains(report, "# broken:wrong-sp on aarch64: wrong sp in ");
    assert_contains(report, run_shell(TRUESTACK " --version").out);
    assert_contains(report, "## Got\n\n```text\n        true ");
    // An independent unwinder reads the core as the report expects.
    struct outcome stack = run_shell(
        "cd %s && eu-stack -e program --core core | awk '/^#/ { print $1 \"   \" $2 }'", folder);
    assert_contains(stack.out, "#1   0x");
    for (const char *line = stack.out; *line; line = strchr(line, '\n') + 1)
        assert_contains(report, formatted("\n%.*s ", (int)strcspn(line, "\n"), line));
    struct outcome again = reproduce(folder);
    assert_status(again, 1);
    assert_contains(again.out, "wrong sp (wrong)");
}

static void a_known_fault_of_a_real_unwinder_can_be_handed_on(void **state)
{
    const char *folder = scratch_path("known");
    assert_status(run_shell(TRUESTACK
                            " report scenarios/unwinders/libdw-deref-size.yaml -u libdw --out %s",
                            folder),
                  0);
    assert_contains(report_in(folder), "libdw.so");
    assert_contains(reproduce(folder).out, "died (crash)");
}

static void a_real_program_goes_with_its_report(void **state)
{
    const char *program = scratch_path("app");
    const char *folder = scratch_path("real");
    assert_status(run_shell("cp %s %s && " TRUESTACK
                            " report %s --stop main -u broken:wrong-sp --out %s && rm %s",
                            *corpus_programs("recursion-x86_64-gcc-O2"), program, program, folder,
                            program),
                  0);
    assert_contains(reproduce(folder).out, "wrong sp (wrong)");
}

static void a_stop_that_no_core_can_hold_is_reported_without_one(void **state)
{
    const char *folder = scratch_path("windows");
    struct outcome outcome = run_shell(
        TRUESTACK
        " report scenarios/win64/frame-registers.yaml -u broken:win64-assumes-rbp --out %s",
        folder);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "There is no core: ");
    assert_contains(report_in(folder), "There is no core file: ");
    assert_status(reproduce(folder), 1);
}

static void nothing_is_replaced_and_a_pass_leaves_no_folder(void **state)
{
    const char *command = TRUESTACK " report scenarios/basics/three-frames.yaml --out";
    const char *folder = scratch_path("mine");
    assert_status(run_shell("%s %s -u cfi", command, folder), 2);
    assert_status(run_shell("mkdir %s && echo notes >%s/report.md", folder, folder), 0);
    assert_status(run_shell("%s %s -u broken:wrong-sp", command, folder), 2);
    assert_string_equal(report_in(folder), "notes\n");
}

static void a_name_stays_text_in_markdown(void **state)
{
    const char *source = scratch_write(
        "odd.s", ".globl main\nmain: call \"<b>```*\"\nret\n.type \"<b>```*\", @function\n"
                 "\"<b>```*\": ret\n.size \"<b>```*\", 1\n");
    const char *folder = scratch_path("odd");
    assert_status(run_shell(TRUESTACK " report %s -u cfi --stop '<b>```*' --out %s",
                            build_bare("x86_64", source), folder),
                  0);
    assert_contains(report_in(folder), " in \\<b\\>\\`\\`\\`\\*\n");
    assert_contains(report_in(folder), "## Got\n\n````text\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_becomes_a_folder_that_shows_the_fault),
        cmocka_unit_test(a_known_fault_of_a_real_unwinder_can_be_handed_on),
        cmocka_unit_test(a_real_program_goes_with_its_report),
        cmocka_unit_test(a_stop_that_no_core_can_hold_is_reported_without_one),
        cmocka_unit_test(nothing_is_replaced_and_a_pass_leaves_no_folder),
        cmocka_unit_test(a_name_stays_text_in_markdown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
