/* The truth in compiler output and in glibc is what the source says, with symbols or without. */
#include "helpers/guest.h"
#include "helpers/soundness.h"

#include <stdbool.h>
#include <string.h>

#define BELOW_MAIN "main, __libc_start_call_main, __libc_start_main, _start"

static const char *from_gcc(const char *name, const char *arch)
{
    return formatted(CORPUS_DIR "/%s-%s-gcc-O2", name, arch);
}

static void assert_all_exact(json_t *report_case)
{
    assert_int_equal(verdict_count(report_case, "exact"), number_at(report_case, "stops"));
}

static void qsort_calls_back_and_goes_through_plt_stubs(void **state)
{
    for (const char *const *arch = eh_frame_arches; *arch; arch++) {
        // gcc's table is wrong after each of SPARC's `return`s.
        bool is_sparc = strcmp(*arch, "sparcv9") == 0;
        assert_true(verdict_count(assert_sound(from_gcc("qsort", *arch), ""), "wrong") == 0 ||
                    is_sparc);
        if (strcmp(*arch, "riscv64") != 0 && !is_sparc)
            assert_int_equal(verdict_count(assert_sound(from_gcc("qsort_pie", *arch), ""), "wrong"),
                             0);
        // glibc's merge sort halves five words twice, and qsort() ends with a jump to qsort_r().
        assert_frames(from_gcc("qsort", *arch), "compare_words@1",
                      "compare_words, msort_with_tmp.part.0, msort_with_tmp.part.0, "
                      "qsort_r, " BELOW_MAIN);
    }
}

static void longjmp_drops_the_frames_that_it_leaves(void **state)
{
    for (const char *const *arch = eh_frame_arches; *arch; arch++) {
        const char *program = from_gcc("longjmp", *arch);
        assert_sound(program, "");
        assert_frames(program, "descend@4",
                      "descend, descend, descend, descend, jumps_back, " BELOW_MAIN);
        assert_frames(program, "descend@5", "descend, jumps_back, " BELOW_MAIN);
    }
}

static void a_jump_lands_in_the_frame_that_set_it_up(void **state)
{
    static const char *const landings[] = {
        "alloca_then_setjmp",   "setjmp_then_alloca",
        "jumps_to_itself",      "alloca_then_jumps_to_itself",
        "recursive, recursive", "builtin",
        "computed_goto",
    };
    for (const char *const *arch = eh_frame_arches; *arch; arch++) {
        const char *program = build_with_glibc(*arch, "tests/programs/jumps.c");
        assert_sound_as("jumps", program, "");
        for (size_t i = 0; i < COUNT_OF(landings); i++)
            assert_frames(program, formatted("landed@%zu", i + 1),
                          formatted("landed, %s, " BELOW_MAIN, landings[i]));
    }
}

static void an_exception_resumes_in_the_frames_that_clean_up_and_catch(void **state)
{
    for (const char *const *arch = eh_frame_arches; *arch; arch++) {
        const char *program = formatted(CORPUS_DIR "/exception-%s-gcc-O0", *arch);
        assert_frames(program, "__cxa_throw@1", "__cxa_throw, thrower, guarded, " BELOW_MAIN);
        assert_frames(program, "__cxa_begin_catch@1", "__cxa_begin_catch, " BELOW_MAIN);
    }
}

static void each_coroutine_keeps_its_own_chain_wherever_its_stack_is(void **state)
{
    for (const char *const *arch = eh_frame_arches; *arch; arch++) {
        const char *program = build_with_glibc(*arch, "tests/programs/coroutines.c");
        assert_frames(program, "in_scheduler+0", "in_scheduler, schedule, " BELOW_MAIN);
        // glibc's root for a context is not marked as outermost, so only the truth is looked at.
        for (int visit = 1; visit <= 6; visit++) {
            const char *shown =
                run_shell(TRUESTACK " show %s --stop in_task@%d", program, visit).out;
            assert_contains(shown, "#1   pass_on+");
            assert_contains(shown, "#2   task+");
            assert_contains(shown, "#3   __start");
            assert_lacks(shown, "#4");
        }
    }
}

static void retpolines_are_jumps_and_calls(void **state)
{
    for (const char *const *path = corpus_programs("dispatch_retpoline-*-O2"); *path; path++) {
        assert_sound(*path, "");
        assert_status(run_truestack("run %s --stop successor --stop twice", *path).outcome, 0);
    }
    assert_sound_as("inline_retpoline",
                    build_bare("x86_64", "-mindirect-branch=thunk-inline -fcf-protection=none "
                                         "-mfunction-return=thunk-inline corpus/bare/dispatch.c"),
                    "");
}

static void a_call_that_never_returns_may_end_its_function(void **state)
{
    for (const char *const *arch = eh_frame_arches; *arch; arch++)
        assert_all_exact(assert_sound(from_gcc("noreturn", *arch), ""));
}

static void sparcs_pc_thunk_may_return_a_register_changed(void **state)
{
    const char *program = build_bare("sparcv9", "-fPIC tests/programs/pic.c");
    assert_sound_as("pic", program, "");
    assert_status(
        run_truestack("run %s --stop __sparc_get_pc_thunk.l7 --expect full", program).outcome, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(qsort_calls_back_and_goes_through_plt_stubs),
        cmocka_unit_test(longjmp_drops_the_frames_that_it_leaves),
        cmocka_unit_test(a_jump_lands_in_the_frame_that_set_it_up),
        cmocka_unit_test(an_exception_resumes_in_the_frames_that_clean_up_and_catch),
        cmocka_unit_test(each_coroutine_keeps_its_own_chain_wherever_its_stack_is),
        cmocka_unit_test(retpolines_are_jumps_and_calls),
        cmocka_unit_test(a_call_that_never_returns_may_end_its_function),
        cmocka_unit_test(sparcs_pc_thunk_may_return_a_register_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
