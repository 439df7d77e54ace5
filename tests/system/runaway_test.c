/* A guest that runs away is refused before any walk, and one that ends is checked to its end. */
#include "helpers/guest.h"
#include "helpers/report.h"

#include <stdlib.h>

enum {
    LIMIT = 1500000
};

static const char *compile(const char *arch, const char *source)
{
    return build_bare(arch, formatted("-O0 %s", scratch_write("guest.c", source)));
}

/** qemu-user logs a line for each instruction. */
static long length_by_qemu(const char *program)
{
    struct outcome outcome =
        run_shell("%s -singlestep -d exec,nochain -D /dev/stdout '%s' | grep -c ^Trace",
                  qemu_for("x86_64"), program);
    assert_status(outcome, 0);
    return strtol(outcome.out, NULL, 10);
}

static void a_loop_that_only_seems_endless_is_checked_to_its_end(void **state)
{
    const char *program =
        compile("x86_64", "int n; void f(void) { if (++n == 12000) __asm__(\"syscall\" : : "
                          "\"a\"(231), \"D\"(0)); }\nint main(void) { for (;;) f(); }\n");
    struct run run = run_truestack("run %s", program);
    assert_status(run.outcome, 0);
    assert_int_equal(number_at(case_of(run, NULL, NULL, NULL), "stops"), length_by_qemu(program));
}

static void assert_refused_early(const char *source, const char *cause)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
        struct run run =
            run_truestack("run %s --max-instructions %d", compile(*arch, source), LIMIT);
        assert_status(run.outcome, 2);
        assert_contains(run.outcome.err, cause);
        assert_int_equal(number_at(case_of(run, NULL, NULL, NULL), "stops"), 0);
    }
}

static void an_endless_loop_is_refused_before_any_walk(void **state)
{
    assert_refused_early("int flag; int is_set(void) { return flag; }\n"
                         "int main(void) { while (!is_set()); return 0; }\n",
                         "did not end");
    // It begins late, and makes progress towards an exit that it never takes.
    assert_refused_early("int main(void) { for (int i = 0; i < 12000; i++);\n"
                         "for (long i = 1; i != 0; i++); }\n",
                         "did not end");
}

static void a_part_of_an_endless_guest_can_be_checked(void **state)
{
    const char *program = compile("x86_64", "int main(void) { for (;;); }\n");
    struct run run =
        run_truestack("run %s --max-instructions %d --max-stops 70000", program, LIMIT);
    assert_status(run.outcome, 0);
    assert_int_equal(number_at(case_of(run, NULL, NULL, NULL), "stops"), 70000);
}

static void a_wait_that_the_scenarios_signal_ends_is_no_runaway(void **state)
{
    // The handler sets rax in the ucontext_t.
    const char *path = scratch_write(
        "wait.yaml", "arch: x86_64\nfunctions:\n  main: {calls: wait}\n"
                     "  wait: {asm: 'xor %eax, %eax; again: test %eax, %eax; jz again; ret'}\n"
                     "  handler: {asm: 'movq $1, 144(%rdx); ret'}\n"
                     "signal: {at: wait.again@50000, handler: handler}\n");
    assert_status(run_truestack("run %s --max-instructions %d", path, LIMIT).outcome, 0);
}

static void endless_recursion_is_refused_before_any_walk(void **state)
{
    for (int size = 200; size <= 2000; size *= 10)
        assert_refused_early(
            formatted("int main(void) { volatile char a[%d]; a[0] = 1; return main() + a[0]; }\n",
                      size),
            "overflowed its stack");
    assert_refused_early("int main(void) { return main() + 1; }\n", "stack");
}

static void a_handler_that_never_mends_its_fault_is_refused_before_any_walk(void **state)
{
    const char *source = scratch_write(
        "retry.c", "#include <signal.h>\nvoid ignore(int number) {}\n"
                   "int main() { signal(SIGSEGV, ignore); return *(volatile int *)8; }\n");
    struct run run = run_truestack("run %s", build_with_glibc("x86_64", source));
    assert_status(run.outcome, 2);
    assert_contains(formatted("%s%s", run.outcome.out, run.outcome.err),
                    "returned to the same fault at main+");
    assert_int_equal(verdict_count(case_of(run, NULL, NULL, NULL), "exact"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_that_only_seems_endless_is_checked_to_its_end),
        cmocka_unit_test(an_endless_loop_is_refused_before_any_walk),
        cmocka_unit_test(a_part_of_an_endless_guest_can_be_checked),
        cmocka_unit_test(a_wait_that_the_scenarios_signal_ends_is_no_runaway),
        cmocka_unit_test(a_handler_that_never_mends_its_fault_is_refused_before_any_walk),
        cmocka_unit_test(endless_recursion_is_refused_before_any_walk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
