/* Programs in which the truth is easy to get wrong, above all once their symbols are gone. */
#include "helpers/guest.h"
#include "helpers/soundness.h"

#include <stdlib.h>
#include <string.h>

static void context_switches_are_followed_without_symbols(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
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

static void coroutines_that_share_a_stack_each_keep_their_chain(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *program = build_with_glibc(*arch, "tests/programs/shared_stack.c");
        assert_contains(run_shell(TRUESTACK " show %s --stop resumed@1", program).out, "first+");
        assert_contains(run_shell(TRUESTACK " show %s --stop resumed@2", program).out, "second+");
    }
}

/** The frames at the fourth arrival in `function`, with symbols and then the same without. */
static void assert_chain(const char *program, const char *function, const char *names)
{
    struct outcome named = run_shell(TRUESTACK " show %s --stop %s@4", program, function);
    assert_status(named, 0);
    const char *path = scratch_write("shown", named.out);
    assert_string_equal(
        run_shell("sed -n 's/^ *#[0-9]* *\\([a-z_]*\\)+.*/\\1/p' %s | xargs", path).out,
        formatted("%s\n", names));
    unsigned long pc = strtoul(strstr(named.out, "pc=") + strlen("pc="), NULL, 16);
    struct outcome nameless = run_shell(TRUESTACK " show %s --stop 0x%lx@4", stripped(program), pc);
    assert_status(nameless, 0);
    assert_string_equal(strstr(nameless.out, "registers:"), strstr(named.out, "registers:"));
}

static void hand_written_switches_are_followed_on_any_stack_with_symbols_and_without(void **state)
{
    static const char *const arches[] = {"x86_64", "aarch64"};
    static const char *const stacks[] = {"in_data", "in_frame", "in_heap"};
    static const char *const ways[][2] = {{"BY_RETURN", "in_task yield task"},
                                          {"BY_HANDLER", "in_task yield task start"},
                                          {"BY_ALLOCA", "in_task yield task start make"}};
    for (size_t i = 0; i < COUNT_OF(arches) * COUNT_OF(stacks); i++) {
        for (size_t way = 0; way < COUNT_OF(ways); way++) {
            const char *program = build_with_glibc(
                arches[i % 2], formatted("-D%s -DSTACKS=%s tests/programs/own_switches.c",
                                         ways[way][0], stacks[i / 2]));
            assert_chain(program, "in_task", ways[way][1]);
            assert_chain(
                program, "in_scheduler",
                "in_scheduler resume main __libc_start_call_main __libc_start_main _start");
        }
    }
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

static void a_stale_pointer_into_the_jumping_frame_hides_no_jump(void **state)
{
    // `jump` leaves rbx pointing at its own frame, as a restored register may.
    const char *path = scratch_write(
        "stale.yaml", "arch: x86_64\nfunctions:\n  main: {calls: outer}\n"
                      "  outer: {asm: 'mov %rsp, %rdi; lea 1f(%rip), %rsi; call inner; ud2;"
                      " 1: call leaf; ret'}\n"
                      "  inner: {asm: 'call jump; ud2'}\n"
                      "  jump: {asm: 'push %rbx; mov %rsp, %rbx; mov %rdi, %rsp; jmp *%rsi'}\n"
                      "  leaf: {frame: leaf}\n"
                      "stop: leaf\nexpect: {frames: [leaf, outer, main, _start]}\n");
    assert_status(run_truestack("run %s", path).outcome, 0);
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

/** `wide` pops two arguments. main() calls it with them, and `narrow` adds them in a tail call. */
static struct run run_callee_that_pops(const char *rule_in_wide)
{
    const char *scenario = formatted(
        "arch: x86_64\nfunctions:\n"
        "  main: {asm: 'push %%rbp; .cfi_def_cfa_offset 16; .cfi_offset %%rbp, -16;\n"
        "    mov %%rsp, %%rbp; .cfi_def_cfa_register %%rbp; push $0; push $0; call wide;\n"
        "    call narrow; pop %%rbp; .cfi_def_cfa %%rsp, 8; ret'}\n"
        "  narrow: {asm: 'mov (%%rsp), %%rax; mov %%rax, -16(%%rsp); sub $16, %%rsp; jmp wide'}\n"
        "  wide: {asm: '%s; nop; ret $16'}\n",
        rule_in_wide);
    return run_truestack("run %s", scratch_write("pops.yaml", scenario));
}

static void a_callee_that_pops_may_give_the_sp_at_its_entry_or_after_its_return(void **state)
{
    assert_status(run_callee_that_pops("nop").outcome, 0);
    assert_status(run_callee_that_pops(".cfi_def_cfa_offset 24; .cfi_offset %rip, -24").outcome, 0);
    struct run neither = run_callee_that_pops(".cfi_def_cfa_offset 16; .cfi_offset %rip, -16");
    json_t *finding = finding_of(case_of(neither, NULL, NULL, NULL), "wide", "wrong sp");
    assert_string_equal(string_at(finding, "blame"), "metadata");
    assert_int_equal(number_at(finding, "stops"), 4);
}

static void a_second_part_of_a_function_is_no_tail_call(void **state)
{
    // The second part's table forgets the frame that the first has made.
    const char *path = scratch_write(
        "parts.yaml", "arch: aarch64\nfunctions:\n  main: {calls: first}\n"
                      "  first: {asm: 'str x30, [sp, #-16]!; .cfi_def_cfa_offset 16; b second'}\n"
                      "  second: {asm: 'add sp, sp, #16; ret'}\n");
    finding_of(case_of(run_truestack("run %s", path), NULL, NULL, NULL), "second", "wrong sp");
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
        cmocka_unit_test(coroutines_that_share_a_stack_each_keep_their_chain),
        cmocka_unit_test(hand_written_switches_are_followed_on_any_stack_with_symbols_and_without),
        cmocka_unit_test(a_landing_pad_is_not_blamed_for_the_jump_to_it),
        cmocka_unit_test(a_stale_pointer_into_the_jumping_frame_hides_no_jump),
        cmocka_unit_test(a_call_to_the_next_instruction_makes_a_frame_only_if_a_function_is_there),
        cmocka_unit_test(a_callee_that_pops_may_give_the_sp_at_its_entry_or_after_its_return),
        cmocka_unit_test(a_second_part_of_a_function_is_no_tail_call),
        cmocka_unit_test(a_program_whose_only_data_is_bss_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
