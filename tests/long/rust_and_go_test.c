/* Programs of Debian's Rust and Go, which unwind or move their own stacks. */
#include "helpers/report.h"

#include <string.h>

struct compiled {
    const char *path;
    int exit_status;
};

/** Returns its case, once it has given the output that it has natively. */
static json_t *run_as_natively(struct compiled program)
{
    const char *output = formatted("%s.out", program.path);
    struct outcome native = run_shell("env -i %s 2>&1", program.path);
    assert_status(native, program.exit_status);
    struct run run = run_truestack("run %s -u cfi --stop first --exit-status %d --guest-output %s",
                                   program.path, program.exit_status, output);
    assert_status(run.outcome, 1);
    assert_string_equal(read_whole_file(output, NULL), native.out);
    return case_of(run, NULL, NULL, NULL);
}

/** docs/findings.md gives the causes. `functions` has the starts of their names, and then NULL. */
static void assert_only_tables_fail(json_t *result, const char *const *functions)
{
    json_t *findings = json_object_get(result, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        const char *name = string_at(finding, "function");
        const char *const *known = functions;
        while (*known && strncmp(name, *known, strlen(*known)) != 0)
            known++;
        if (!*known || strcmp(string_at(finding, "blame"), "unwinder") == 0)
            fail_test("%s", string_at(finding, "explanation"));
    }
}

static void rust_panics_as_natively_and_only_libgccs_tables_fail(void **state)
{
    const char *path = scratch_path("panics");
    allow_commands(300);
    assert_status(run_shell("/usr/bin/rustc tests/programs/panics.rs -o %s", path), 0);
    assert_only_tables_fail(run_as_natively((struct compiled){path, 101}),
                            (const char *const[]){"_Unwind_", NULL});
}

static void go_runs_as_natively_and_only_its_runtimes_tables_fail(void **state)
{
    // The last is the byte before a function that is pre-empted at its first instruction.
    static const char *const functions[] = {"_rt0_amd64_linux",
                                            "gogo",
                                            "runtime.mcall",
                                            "runtime.morestack",
                                            "runtime.systemstack",
                                            "runtime.nanotime1",
                                            "time.now",
                                            "runtime.sigreturn",
                                            "sub_",
                                            NULL};
    const char *path = scratch_path("goroutines");
    allow_commands(300);
    assert_status(run_shell("GOCACHE=%s /usr/bin/go build -o %s tests/programs/goroutines.go",
                            scratch_path("go-cache"), path),
                  0);
    json_t *result = run_as_natively((struct compiled){path, 0});
    assert_only_tables_fail(result, functions);
    static const char *const reached[] = {"runtime.copystack", "runtime.asyncPreempt2",
                                          "runtime.sigpanic"};
    for (size_t i = 0; i < COUNT_OF(reached); i++) {
        struct run run = run_truestack("run %s -u cfi --stop %s+0@1", path, reached[i]);
        assert_int_equal(number_at(case_of(run, NULL, NULL, NULL), "stops"), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rust_panics_as_natively_and_only_libgccs_tables_fail),
        cmocka_unit_test(go_runs_as_natively_and_only_its_runtimes_tables_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
