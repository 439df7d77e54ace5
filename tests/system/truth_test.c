/* Programs in which the truth is easy to get wrong, above all once their symbols are gone. */
#include "helpers/guest.h"
#include "helpers/soundness.h"

static void context_switches_are_followed_without_symbols(void **state)
{
    for (const char *const *arch = glibc_arches; *arch; arch++) {
        assert_sound(formatted(CORPUS_DIR "/swapcontext-%s-gcc-O2", *arch), "");
        assert_sound_as("coroutines", build_with_glibc(*arch, "tests/programs/coroutines.c"), "");
    }
}

static void a_coroutines_entry_is_not_blamed_for_the_switch_to_it(void **state)
{
    json_t *result = assert_sound_as("coroutines",
                                     build_with_glibc("x86_64", "tests/programs/coroutines.c"), "");
    assert_null(find_finding(result, "task", NULL));
}

static void a_landing_pad_is_not_blamed_for_the_jump_to_it(void **state)
{
    struct run run = run_truestack("run " CORPUS_DIR "/exception-aarch64-gcc-O2 "
                                   "--stop _Unwind_RaiseException --stop _Unwind_Resume");
    json_t *result = case_of(run, NULL, NULL, NULL);
    finding_of(result, "_Unwind_RaiseException", NULL);
    assert_null(find_finding(result, "guarded", NULL));
    assert_null(find_finding(result, "main", NULL));
}

static void a_call_to_the_next_instruction_makes_a_frame_only_if_a_function_is_there(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *program = build_bare(*arch, "tests/programs/next_instruction.S");
        assert_frames(program, "helper@1", "helper, main, _start");
        assert_frames(program, "helper@2", "helper, follower, main, _start");
        assert_string_equal(string_at(assert_sound(program, ""), "status"), "pass");
    }
}

static void a_program_whose_only_data_is_bss_runs(void **state)
{
    const char *source =
        scratch_write("bss.c", "volatile int zero;\nint main() { return zero; }\n");
    for (const char *const *arch = every_arch; *arch; arch++)
        assert_string_equal(string_at(assert_sound(build_bare(*arch, source), ""), "status"),
                            "pass");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(context_switches_are_followed_without_symbols),
        cmocka_unit_test(a_coroutines_entry_is_not_blamed_for_the_switch_to_it),
        cmocka_unit_test(a_landing_pad_is_not_blamed_for_the_jump_to_it),
        cmocka_unit_test(a_call_to_the_next_instruction_makes_a_frame_only_if_a_function_is_there),
        cmocka_unit_test(a_program_whose_only_data_is_bss_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
