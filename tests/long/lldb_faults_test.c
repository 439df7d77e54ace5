/* The catalogue's faults of lldb, in Debian 12's version and in the one that ci/test unpacks. */
#include "helpers/probe.h"

#include <glob.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define NEWEST "lldb:lldb-22"

static void each_fault_shows_and_is_in_the_newest_lldb_just_if_its_entry_says_so(void **state)
{
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/scenarios/unwinders/lldb-*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        const char *text = read_whole_file(path, NULL);
        bool is_gone = strstr(text, "(gone in 22)");
        bool is_new = strstr(text, "(new by 22)");
        assert_true(is_gone || is_new || strstr(text, "(still in 22)"));
        struct run run = run_truestack("run %s -u lldb -u " NEWEST, path);
        assert_string_equal(string_at(case_of(run, NULL, NULL, "lldb"), "status"),
                            is_new ? "pass" : "xfail");
        assert_string_equal(string_at(case_of(run, NULL, NULL, NEWEST), "status"),
                            is_gone ? "pass" : "xfail");
    }
    globfree(&found);
}

static void the_newest_lldb_recovers_everything_on_riscv_and_through_its_signals(void **state)
{
    assert_every_walk_exact(run_truestack(
        "run scenarios/basics/saved-registers.yaml scenarios/signals/fault-in-leaf.yaml "
        "--arch riscv64 --expect full -u " NEWEST));
}

int main(void)
{
    setenv("PATH", formatted("%s:" BUILD_DIR "/newest/usr/bin", getenv("PATH")), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_shows_and_is_in_the_newest_lldb_just_if_its_entry_says_so),
        cmocka_unit_test(the_newest_lldb_recovers_everything_on_riscv_and_through_its_signals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
