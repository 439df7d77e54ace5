/* The versions that reports and the scoreboard give for the real unwinders. */
#include "helpers/report.h"

static void a_case_has_the_version_that_the_unwinders_own_tools_give(void **state)
{
    static const char *const sources[][2] = {
        {"libdw", "pkg-config --modversion libdw"},
        {"libunwind", "pkg-config --modversion libunwind-generic"},
        // The build asks the compiler, so ask the package of the library that was linked.
        {"libgcc", "library=$(realpath $(x86_64-linux-gnu-gcc -print-file-name=libgcc_eh.a)) && "
                   "dpkg-query -W -f '${Version}\\n' $(dpkg-query -S $library | sed 's/: .*//') | "
                   "cut -d- -f1"},
    };
    struct run run = run_truestack(
        "run scenarios/basics/one-function.yaml --arch x86_64 -u libdw -u libunwind -u libgcc");
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        struct outcome version = run_shell("%s", sources[i][1]);
        assert_status(version, 0);
        assert_string_equal(
            formatted("%s\n", string_at(case_of(run, NULL, NULL, sources[i][0]), "version")),
            version.out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_has_the_version_that_the_unwinders_own_tools_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
