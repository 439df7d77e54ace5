/* Every corpus program, from each compiler at each optimisation level, at every instruction. */
#include "helpers/guest.h"
#include "helpers/soundness.h"

#include <string.h>

static void every_program_has_its_pinned_findings_with_symbols_and_without(void **state)
{
    for (const char *const *path = corpus_programs("*-O?"); *path; path++)
        assert_sound(*path, "");
}

static void debug_frame_gives_the_verdicts_that_eh_frame_gives(void **state)
{
    for (const char *const *path = corpus_programs("recursion-*"); *path; path++) {
        const char *build = strrchr(*path, '/') + strlen("/recursion");
        struct run run =
            run_truestack("run %s %s/recursion_debug_frame%s", *path, CORPUS_DIR, build);
        json_t *eh_frame = case_of(run, *path, NULL, NULL);
        json_t *debug_frame = case_of(run, formatted("_debug_frame%s", build), NULL, NULL);
        assert_true(verdict_count(eh_frame, "exact") > 0);
        assert_true(json_equal(json_object_get(eh_frame, "verdicts"),
                               json_object_get(debug_frame, "verdicts")));
    }
}

static void jumps_and_coroutines_are_followed_at_each_level(void **state)
{
    static const struct {
        const char *name;
        const char *inputs;
    } builds[] = {
        {"jumps_O0", "-O0 tests/programs/jumps.c"},
        {"jumps_Os", "-Os tests/programs/jumps.c"},
        {"coroutines_O0", "-O0 tests/programs/coroutines.c"},
        {"coroutines_Os", "-Os tests/programs/coroutines.c"},
        {"jumps_fortified", "-D_FORTIFY_SOURCE=2 -fstack-protector-all tests/programs/jumps.c"},
    };
    for (const char *const *arch = every_arch; *arch; arch++)
        for (size_t i = 0; i < COUNT_OF(builds); i++)
            assert_sound_as(builds[i].name, build_with_glibc(*arch, builds[i].inputs), "");
}

static void many_large_blocks_are_mapped_and_unmapped(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
        json_t *result = assert_sound_as(
            "large_blocks", build_with_glibc(*arch, "tests/programs/large_blocks.c"), "");
        // gcc's table is wrong after each of SPARC's `return`s.
        assert_true(verdict_count(result, "wrong") == 0 || strcmp(*arch, "sparcv9") == 0);
    }
}

static void libdw_confirms_each_table_that_is_blamed_in_compiler_output(void **state)
{
    size_t confirmed = 0;
    const char *pattern = "{recursion,dispatch,alloca,realign,noreturn,probes,registers}-*";
    for (const char *const *path = corpus_programs(pattern); *path; path++) {
        struct run run = run_truestack("run %s -u cfi -u libdw", *path);
        json_t *findings = json_object_get(case_of(run, NULL, NULL, "cfi"), "findings");
        for (size_t i = 0; i < json_array_size(findings); i++, confirmed++) {
            json_t *ours = json_array_get(findings, i);
            json_t *theirs = finding_of(case_of(run, NULL, NULL, "libdw"),
                                        string_at(ours, "function"), string_at(ours, "diagnosis"));
            assert_string_equal(string_at(theirs, "blame"), string_at(ours, "blame"));
        }
    }
    assert_true(confirmed > 0);
}

static void every_finding_in_glibc_replays(void **state)
{
    // RISC-V's glibc has a finding for each function, as it has no tables.
    const char *pattern = "{qsort*,longjmp,swapcontext}-{x86_64,aarch64}-gcc-O2";
    for (const char *const *path = corpus_programs(pattern); *path; path++)
        assert_true(
            assert_replays(run_truestack("run %s -u cfi -u libdw -u libunwind:cached", *path)) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_program_has_its_pinned_findings_with_symbols_and_without),
        cmocka_unit_test(debug_frame_gives_the_verdicts_that_eh_frame_gives),
        cmocka_unit_test(jumps_and_coroutines_are_followed_at_each_level),
        cmocka_unit_test(many_large_blocks_are_mapped_and_unmapped),
        cmocka_unit_test(libdw_confirms_each_table_that_is_blamed_in_compiler_output),
        cmocka_unit_test(every_finding_in_glibc_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
