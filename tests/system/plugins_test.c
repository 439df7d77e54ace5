/* The frame-pointer walkers and the adapters, built in and built as the manual says. */
#include "helpers/report.h"

#define CHAIN "scenarios/basics/frame-pointer-chain.yaml"

/** In the bodies of functions that all have frame records, the chain is whole. */
static const char *bodies_scenario(void)
{
    return scratch_write("bodies.yaml", "stop: [main.body, middle.body, inner.body]\n"
                                        "functions:\n"
                                        "  main: {calls: middle}\n"
                                        "  middle: {size: 64, saves: 2, calls: inner}\n"
                                        "  inner: {frame: fp}\n");
}

static void fp_is_exact_in_bodies_and_skips_a_caller_in_prologues(void **state)
{
    assert_status(run_truestack("run %s -u fp", bodies_scenario()).outcome, 0);
    struct run run = run_truestack("run " CHAIN " -u fp");
    finding_of(case_of(run, NULL, "x86_64", NULL), NULL, "caller skipped");
    finding_of(case_of(run, NULL, "aarch64", NULL), NULL, "caller skipped");
    finding_of(case_of(run, NULL, "sparcv9", NULL), NULL, "caller skipped");
}

static void the_example_builds_with_one_line(void **state)
{
    const char *plugin = scratch_path("example.so");
    assert_status(
        run_shell("cc -shared -fPIC -I include unwinders/example/example.c -o %s", plugin), 0);
    assert_status(run_truestack("run %s -u %s", bodies_scenario(), plugin).outcome, 0);
    assert_status(run_truestack("run " CHAIN " -u %s", plugin).outcome, 1);
}

static void libunwind_reads_tables_that_have_no_header(void **state)
{
    const char *source = scratch_write(
        "static.c", "__attribute__((noinline)) int inner(int n) { volatile int a[99]; return "
                    "a[n] = 0; }\nint main(int n, char **v) { return inner(n) + inner(n + 1); }\n");
    const char *program = scratch_path("static");
    struct outcome sections =
        run_shell("gcc -O2 -static %s -o %s && readelf -SW %s", source, program, program);
    assert_status(sections, 0);
    assert_lacks(sections.out, ".eh_frame_hdr");
    assert_status(run_truestack("run %s --stop inner -u libunwind", program).outcome, 0);
}

static void each_adapter_builds_alone_against_a_prefix(void **state)
{
    static const char *const adapters[] = {"libdw", "libunwind"};
    for (size_t i = 0; i < COUNT_OF(adapters); i++) {
        const char *name = adapters[i];
        const char *folder = scratch_path(name);
        struct outcome refusal =
            run_shell("cmake -S unwinders/%s -B %s -DROOT=" SOURCE_DIR "/docs", name, folder);
        assert_status(refusal, 1);
        assert_contains(refusal.err, "There is no");

        assert_status(run_shell("cmake -S unwinders/%s -B %s -DROOT=/usr && cmake --build %s", name,
                                folder, folder),
                      0);
        assert_status(run_truestack("run " CHAIN " -u %s/%s.so", folder, name).outcome, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fp_is_exact_in_bodies_and_skips_a_caller_in_prologues),
        cmocka_unit_test(the_example_builds_with_one_line),
        cmocka_unit_test(libunwind_reads_tables_that_have_no_header),
        cmocka_unit_test(each_adapter_builds_alone_against_a_prefix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
