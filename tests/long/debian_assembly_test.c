/* --call on the hand-written assembly in Debian's own libraries. */
#include "helpers/cross.h"
#include "helpers/report.h"

static const struct cross_target *const x86_64 = &cross_targets[0];
static const struct cross_target *const aarch64 = &cross_targets[1];

static void assert_exact(const char *path, const char *call, json_int_t least_ran)
{
    struct run run = run_truestack("run '%s' -u cfi -u libgcc --call %s", path, call);
    assert_status(run.outcome, 0);
    json_t *coverage = json_object_get(case_of(run, NULL, NULL, "cfi"), "coverage");
    json_int_t ran = 0;
    for (size_t i = 0; i < json_array_size(coverage); i++)
        ran += number_at(json_array_get(coverage, i), "ran");
    if (ran < least_ran)
        fail_test("only %lld instructions ran in %s", ran, call);
}

static const char *member_of(const struct cross_target *target, const char *archive,
                             const char *name)
{
    const char *path = scratch_path(name);
    assert_status(run_shell("%s-ar p '%s' %s >'%s'", target->triple, cross_library(target, archive),
                            name, path),
                  0);
    return path;
}

static void glibcs_string_routines_have_right_tables(void **state)
{
    static const char *const calls[] = {
        "memchr --args buf:300,0,300",
        "memcmp --args buf:300,buf:300,300",
        "memcpy --args zero:100,buf:100,100",
        "memmove --args zero:100,buf:100,100",
        "memrchr --args buf:300,0,300",
        "memset --args zero:100,1,100",
        "stpcpy --args zero:300,buf:299",
        "strchr --args buf:300,0",
        "strcmp --args buf:300,buf:300",
        "strcpy --args zero:300,buf:299",
        "strlen --args buf:300",
        "strncmp --args buf:300,buf:300,200",
        "strnlen --args buf:300,200",
        "strrchr --args buf:300,1",
        // It finds the locale through a thread-local pointer.
        "strcasecmp --args str:Hello,str:hELLO",
    };
    for (size_t i = 0; i < GLIBC_TARGET_COUNT; i++)
        for (size_t j = 0; j < COUNT_OF(calls); j++)
            assert_exact(cross_library(&cross_targets[i], "libc.so.6"), calls[j], 10);
}

static void versions_for_other_cpus_can_be_called_in_their_objects(void **state)
{
    static const char *const versions[] = {"falkor", "thunderx", "thunderx2"};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        assert_exact(member_of(aarch64, "libc.a", formatted("memcpy_%s.o", versions[i])),
                     formatted("__memcpy_%s --args zero:600,buf:600,600", versions[i]), 20);
}

static void openssls_integer_code_has_right_tables(void **state)
{
    assert_exact(member_of(x86_64, "libcrypto.a", "libcrypto-lib-x86_64-mont.o"),
                 "bn_mul_mont --args zero:64,buf:64,buf:64,buf:64,buf:8,5", 100);
    assert_exact(cross_library(x86_64, "libcrypto.so.3"), "SHA1_Transform --args zero:128,buf:64",
                 1000);
}

static void gmps_assembly_has_no_tables_and_readelf_agrees(void **state)
{
    const char *path = cross_library(x86_64, "libgmp.so.10");
    struct run run =
        run_truestack("run '%s' --call __gmpn_addmul_1 --args zero:256,buf:256,11,12345", path);
    assert_status(run.outcome, 1);
    assert_string_equal(
        string_at(finding_of(case_of(run, NULL, NULL, NULL), "__gmpn_addmul_1", NULL), "blame"),
        "missing");
    struct outcome symbol = run_shell("nm -D '%s' | grep ' __gmpn_addmul_1$'", path);
    assert_status(symbol, 0);
    struct outcome entries = run_shell("readelf --debug-dump=frames '%s' | grep FDE", path);
    assert_status(entries, 0);
    assert_lacks(entries.out, formatted("pc=%.16s", symbol.out));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glibcs_string_routines_have_right_tables),
        cmocka_unit_test(versions_for_other_cpus_can_be_called_in_their_objects),
        cmocka_unit_test(openssls_integer_code_has_right_tables),
        cmocka_unit_test(gmps_assembly_has_no_tables_and_readelf_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
