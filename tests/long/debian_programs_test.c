/* The system's own programs run to their end, and print what they print natively. */
#include "helpers/test.h"

static void assert_prints_as_natively(const char *program, const char *arguments)
{
    static int count;
    const char *folder = scratch_path(formatted("%d", count++));
    allow_commands(300);
    assert_status(run_shell("mkdir -p %s/data/inner && cd %s && seq 3000 > data/numbers && touch "
                            "-d 2020-01-01Z data/numbers",
                            folder, folder),
                  0);
    assert_status(run_shell("cd %s && " TRUESTACK
                            " run %s --stop __libc_start_main+0 --share data --stdin data/numbers "
                            "--guest-output emulated -- %s",
                            folder, program, arguments),
                  0);
    assert_status(run_shell("cd %s && env -i %s %s < data/numbers > native 2>&1 && test -s native "
                            "&& cmp native emulated",
                            folder, program, arguments),
                  0);
}

static void ls_lists_shared_and_system_folders(void **state)
{
    assert_prints_as_natively("/usr/bin/ls", "-RF data /usr/share/common-licenses");
}

static void gzip_compresses_a_file_and_its_input(void **state)
{
    assert_prints_as_natively("/usr/bin/gzip", "-c data/numbers -");
}

static void sqlite_keeps_a_database_in_a_file(void **state)
{
    assert_prints_as_natively("/usr/bin/sqlite3",
                              "-init /dev/null new.db 'create table t(n int)' '.import "
                              "data/numbers t' '.open new.db' 'select count(*), sum(n) from t'");
}

/** It would write the .pyc anew, with another date, if it took it for stale. */
static void python_finds_its_library_and_takes_what_is_compiled(void **state)
{
    static const char script[] =
        "-S -c 'import sys, keyword; print(sys.prefix, len(sys.stdin.read()), "
        "open(keyword.__cached__, \"rb\").read(16).hex())'";
    assert_prints_as_natively("/usr/bin/python3", script);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ls_lists_shared_and_system_folders),
        cmocka_unit_test(gzip_compresses_a_file_and_its_input),
        cmocka_unit_test(sqlite_keeps_a_database_in_a_file),
        cmocka_unit_test(python_finds_its_library_and_takes_what_is_compiled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
