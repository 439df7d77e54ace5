/* Debian's own programs, and a hello world as each toolchain links it, walked at first visits. */
#include "helpers/report.h"

#define PYTHON "/usr/bin/python3 -u libdw --stop first"

static void python_gives_the_same_bytes_at_any_j_in_any_folder(void **state)
{
    allow_commands(900);
    const char *folder = scratch_path("elsewhere");
    struct outcome one = run_shell(TRUESTACK " run " PYTHON " -j1 -- -c 'print(1)'");
    struct outcome other = run_shell(
        "mkdir %s && cd %s && " TRUESTACK " run " PYTHON " -j3 -- -c 'print(1)'", folder, folder);
    assert_true(one.status <= 1);
    assert_contains(one.out, "libdw: judged");
    assert_string_equal(one.out, other.out);
    assert_string_equal(one.err, other.err);
}

static void cfi_passes_on_debians_programs(void **state)
{
    static const char *const runs[] = {
        "/usr/bin/ls -- -l /usr/share/common-licenses",
        "/usr/bin/gzip --stdin README.md -- -c",
        "/usr/bin/sqlite3 -- :memory: 'create table t(a); insert into t values (1)'",
        "/usr/bin/python3 -- -S -c 'print(1)'",
    };
    allow_commands(900);
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        assert_status(run_shell(TRUESTACK " run --stop first %s", runs[i]), 0);
}

/** "DIAGNOSIS, BLAME; " for each finding. */
static const char *findings_of_hello(const char *compiler)
{
    const char *path = scratch_path("hello");
    assert_status(run_shell("%s -O2 -fasynchronous-unwind-tables tests/programs/hello.c -o %s",
                            compiler, path),
                  0);
    json_t *result = case_of(run_truestack("run %s --stop first", path), NULL, NULL, NULL);
    json_t *findings = json_object_get(result, "findings");
    const char *all = "";
    assert_true(verdict_count(result, "exact") > 0);
    for (size_t i = 0; i < json_array_size(findings); i++)
        all = formatted("%s%s, %s; ", all, string_at(json_array_get(findings, i), "diagnosis"),
                        string_at(json_array_get(findings, i), "blame"));
    return all;
}

/** docs/findings.md gives the causes, which readelf and objdump show. */
static void a_dynamic_hello_world_has_only_the_faults_of_glibcs_tables(void **state)
{
    assert_string_equal(findings_of_hello("x86_64-linux-gnu-gcc"), "");
    assert_string_equal(findings_of_hello("x86_64-linux-gnu-gcc -s -fuse-ld=lld"), "");
    assert_string_equal(findings_of_hello("musl-gcc"), "");
    assert_string_equal(findings_of_hello("aarch64-linux-gnu-gcc"),
                        "frame repeated, metadata; frames past the root, metadata; ");
    assert_contains(findings_of_hello("riscv64-linux-gnu-gcc"), "wrong sp, metadata; ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dynamic_hello_world_has_only_the_faults_of_glibcs_tables),
        cmocka_unit_test(cfi_passes_on_debians_programs),
        cmocka_unit_test(python_gives_the_same_bytes_at_any_j_in_any_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
