/* Signals look as Linux makes them, and change nothing in the code that they interrupt. */
#include "helpers/guest.h"
#include "helpers/soundness.h"
#include "helpers/trials.h"
#include "support/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define SIGNAL_FRAME "tests/programs/signal_frame.c tests/programs/signal_frame.S"
#define SMALL "functions: {main: {calls: work}, work: {frame: sp, saves: 1}, handler: {}}\n"

static void a_handler_finds_the_same_frame_as_under_linux_and_qemu(void **state)
{
    // arm_test has ARM's two frames.
    for (const char *const *arch = eh_frame_arches; *arch; arch++) {
        const char *program = build_bare(*arch, SIGNAL_FRAME);
        assert_sound_as("signal_frame", program, "");
#ifdef __x86_64__
        if (strcmp(*arch, "x86_64") == 0)
            assert_status(run_shell("%s", program), 0);
#endif
        // qemu-user 7 leaves an x86_64 handler's stack misaligned.
        if (strcmp(*arch, "x86_64") == 0)
            program = build_bare(*arch, "-DANY_ALIGNMENT -mgeneral-regs-only " SIGNAL_FRAME);
        // On RISC-V it departs from the kernel's headers: struct sigaction has a restorer, and the
        // frame has no room for quadruple precision.
        if (strcmp(*arch, "riscv64") == 0)
            program = build_bare(*arch, "-DFOR_QEMU " SIGNAL_FRAME);
        assert_status(run_shell("%s %s", qemu_for(*arch), program), 0);
    }
}

static void a_handler_may_make_room_for_the_stack_and_go_on(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++)
        assert_sound_as("growing_stack",
                        build_bare(*arch, "tests/programs/growing_stack.c "
                                          "tests/programs/signal_frame.S"),
                        "--stop calls");
}

static void assert_true_chain(const char *program, const char *stop, const char *const *functions)
{
    const char *shown = run_shell(TRUESTACK " show %s --stop %s", program, stop).out;
    for (int i = 0; functions[i]; i++)
        assert_contains(shown, formatted("#%-3d %s", i, functions[i]));
}

static void glibc_handlers_nest_switch_stacks_and_jump_out(void **state)
{
    for (const char *const *arch = eh_frame_arches; *arch; arch++) {
        const char *program = build_with_glibc(*arch, "tests/programs/handlers.c");
        const char *back = strcmp(*arch, "x86_64") == 0    ? "__restore_rt"
                           : strcmp(*arch, "sparcv9") == 0 ? "__rt_sigreturn_stub"
                           : strcmp(*arch, "aarch64") == 0 ? "__kernel_rt_sigreturn"
                                                           : "__vdso_rt_sigreturn";
        const char *kill = "__pthread_kill_implementation";
        assert_status(run_shell("%s %s", qemu_for(*arch), program), 0);
        assert_sound_as("handlers", program, "");
        assert_true_chain(program, "in_nested+0",
                          (const char *[]){"in_nested", "on_inner", back, kill, "", "on_outer",
                                           back, kill, "", "main", NULL});
        for (int visit = 1; visit <= 4; visit++) {
            assert_true_chain(program, formatted("in_fault+0@%d", visit),
                              (const char *[]){"in_fault", "on_fault", back,
                                               visit % 2 ? "store_to+0x" : "", "survive_faults",
                                               "main", NULL});
            assert_true_chain(program, formatted("after_jump+0@%d", visit),
                              (const char *[]){"after_jump", "survive_faults", "main", NULL});
        }
    }
}

static const char *interrupted(const char *program, const char *more)
{
    return formatted("program: %s\nsignal: {at: every, handler: clobber%s}\nstop: clobber+0\n"
                     "expect: safe\n",
                     program, more);
}

static void a_signal_on_every_instruction_changes_no_result_and_no_path(void **state)
{
    static const char *const names[] = {"registers", "dispatch", "recursion", "alloca"};
    for (const char *const *arch = every_arch; *arch; arch++) {
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            const char *program =
                build_bare(*arch, formatted("corpus/bare/%s.c tests/programs/clobber.S", names[i]));
            struct run calm = run_truestack("run %s --expect safe", program);
            struct run run = run_text(interrupted(program, i % 2 ? ", stack: above" : ""), "");
            assert_status(run.outcome, 0);
            assert_int_equal(number_at(case_of(run, NULL, NULL, NULL), "stops"),
                             number_at(case_of(calm, NULL, NULL, NULL), "stops"));
        }
    }
}

/** Returns how many walks in the log are in the delay slot of a transfer that is taken. */
static size_t assert_each_npc_is_the_next_pc(const char *log)
{
    size_t count = 0;
    uint64_t previous = 0;
    uint64_t promised = 0;
    for (char *rest = strstr(log, "walk "); rest; rest = strstr(rest, "walk ")) {
        uint64_t pc = strtoul(rest + strlen("walk "), &rest, 16);
        // At a branch that annuls its slot, npc is that slot. Here each such branch goes just past
        // the slot, or past one more instruction.
        bool was_annulled = promised == previous + 4 && (pc == promised + 4 || pc == promised + 8);
        if (promised && pc != promised && !was_annulled)
            fail_test("at 0x%lx npc was 0x%lx, and the next pc 0x%lx", previous, promised, pc);
        previous = pc;
        promised = strtoul(rest, &rest, 16);
        count += promised != pc + 4;
    }
    return count;
}

/** The pc and npc of each walk. The rest differs, because the trampoline has a module. */
static const char *pcs_in(const char *log)
{
    struct text text = {0};
    for (char *rest = strstr(log, "walk "); rest; rest = strstr(rest, "walk ")) {
        uint64_t pc = strtoul(rest + strlen("walk "), &rest, 16);
        text_add(&text, "%lx %lx\n", pc, strtoul(rest, &rest, 16));
    }
    const char *pcs = formatted("%s", text_string(&text));
    text_deinit(&text);
    return pcs;
}

static void sparc_resumes_every_kind_of_delay_slot(void **state)
{
    const char *program =
        build_bare("sparcv9", "tests/programs/delay_slots.S tests/programs/clobber.S");
    const char *calm = probe_log(formatted("program: %s\n", program), "-j 1");
    // Half of the 16 conditions hold: in 3 forms, 2 ways and 6 settings, less `ba,a`. Then 18 on
    // registers, 5 in loops, 3 calls, 3 returns and a jump.
    assert_int_equal(assert_each_npc_is_the_next_pc(calm), (8 * 2 - 1) * 3 * 6 + 18 + 5 + 7);
    const char *log = probe_log(interrupted(program, ", walk_from: context"), "-j 1");
    assert_string_equal(pcs_in(log), pcs_in(calm));
}

static void the_reference_is_exact_through_every_signal(void **state)
{
    for (uint64_t seed = 1; seed <= 3; seed++)
        try_signals(seed);
}

static void trampolines_may_be_hidden_only_if_that_is_declared(void **state)
{
    const char *text = SMALL "signal: {at: work, handler: handler}\n";
    assert_every_walk_exact(run_text(text, probe("hides")));
    for (const char *const *half = (const char *const[]){"says-hides", "does-hide", NULL}; *half;
         half++) {
        struct run run = run_text(text, probe(*half));
        assert_status(run.outcome, 1);
        for (const char *const *arch = every_arch; *arch; arch++)
            assert_string_equal(
                string_at(finding_of(case_of(run, NULL, *arch, NULL), "handler", NULL), "blame"),
                "unwinder");
    }
    struct run bare =
        run_text(SMALL "signal: {at: work, handler: handler, trampoline: none}\n", probe("hides"));
    for (const char *const *arch = every_arch; *arch; arch++)
        assert_string_equal(
            string_at(finding_of(case_of(bare, NULL, *arch, NULL), NULL, NULL), "blame"),
            "missing");
}

static void findings_under_signals_replay(void **state)
{
    const char *nested = SMALL "signal: [{at: work, handler: handler, stack: above},\n"
                               "         {at: handler.body, handler: handler}]\n";
    assert_true(assert_replays(run_text(nested, probe("errs=5"))) >= 3);
    assert_true(assert_replays(run_text(SMALL "signal: {at: every, handler: handler}\n",
                                        "-u broken:stale-row -u broken:no-minus-1")) >= 3);
}

static void signals_and_damage_can_be_left_out(void **state)
{
    const char *plain = "scenarios/basics/three-frames.yaml";
    struct run run =
        run_truestack("run scenarios/signals/nested.yaml scenarios/damage/wild-sp.yaml "
                      "%s --without signal --without damage",
                      plain);
    assert_status(run.outcome, 0);
    assert_int_equal(number_at(case_of(run, "nested.yaml", NULL, NULL), "stops"), 0);
    assert_int_equal(number_at(case_of(run, "wild-sp.yaml", NULL, NULL), "stops"), 0);
    assert_string_equal(string_at(case_of(run, "nested.yaml", NULL, NULL), "status"),
                        "unsupported");
    assert_true(number_at(case_of(run, plain, NULL, NULL), "stops") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handler_finds_the_same_frame_as_under_linux_and_qemu),
        cmocka_unit_test(a_handler_may_make_room_for_the_stack_and_go_on),
        cmocka_unit_test(glibc_handlers_nest_switch_stacks_and_jump_out),
        cmocka_unit_test(a_signal_on_every_instruction_changes_no_result_and_no_path),
        cmocka_unit_test(sparc_resumes_every_kind_of_delay_slot),
        cmocka_unit_test(the_reference_is_exact_through_every_signal),
        cmocka_unit_test(trampolines_may_be_hidden_only_if_that_is_declared),
        cmocka_unit_test(findings_under_signals_replay),
        cmocka_unit_test(signals_and_damage_can_be_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
