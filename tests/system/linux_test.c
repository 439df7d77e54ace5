/* The guest's kernel does what Linux does. Each program is first shown to pass on a witness. */
#include "helpers/guest.h"

#include <string.h>

static void assert_passes_on_witness(const char *arch, const char *program)
{
    const char *runner = strcmp(arch, "x86_64") == 0 ? "" : qemu_for(arch);
    struct outcome outcome = run_shell(
        "ulimit -c 0; ulimit -v 8000000; { %s '%s'; echo status $?; } | cat", runner, program);
    assert_string_equal(formatted("%s%s", outcome.err, outcome.out), "status 0\n");
}

static struct outcome run_guest(const char *program)
{
    return run_shell(TRUESTACK " run '%s' -u cfi --stop _start+0 2>&1", program);
}

static void system_calls_are_answered_as_linux_answers_them(void **state)
{
    static const char source[] = "tests/programs/system_calls.c";
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *flags = strcmp(*arch, "sparcv9") == 0 ? "-no-pie" : "";
        const char *program = build_bare(*arch, formatted("%s %s", flags, source));
        assert_passes_on_witness(*arch,
                                 strcmp(*arch, "x86_64") == 0
                                     ? program
                                     : build_bare(*arch, formatted("%s -DQEMU %s", flags, source)));
        assert_status(run_guest(program), 0);
    }
}

static void traps_raise_their_signals_and_handlers_leave_no_mark(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *program =
            build_with_glibc(*arch, "-O1 -D_GNU_SOURCE -frounding-math tests/programs/traps.c -lm");
        // On SPARC, qemu-user keeps a handler's rounding mode.
        if (strcmp(*arch, "sparcv9") != 0)
            assert_passes_on_witness(*arch, program);
        assert_status(run_guest(program), 0);
    }
}

static void floating_point_exceptions_are_noted_and_denormals_flushed(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *program =
            build_with_glibc(*arch, "-O0 -fno-builtin tests/programs/float_status.c -lm");
        assert_passes_on_witness(*arch, program);
        assert_status(run_guest(program), 0);
    }
}

static struct outcome run_division_with_trap(const char *type, int divisor)
{
    const char *source = formatted("#define _GNU_SOURCE\n#include <fenv.h>\nvolatile %s x = %d;\n"
                                   "int main() { feenableexcept(FE_DIVBYZERO); x = 1 / x; }\n",
                                   type, divisor);
    return run_guest(
        build_with_glibc("x86_64", formatted("%s -lm", scratch_write("divide.c", source))));
}

static void an_unmasked_exception_is_refused_only_where_it_would_trap(void **state)
{
    static const char *const types[] = {"double", "long double"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        assert_status(run_division_with_trap(types[i], 3), 0);
        struct outcome refused = run_division_with_trap(types[i], 0);
        assert_status(refused, 2);
        assert_contains(refused.out, i ? "cannot run `fdiv" : "cannot run `divsd");
        assert_contains(refused.out, "unmasked floating-point exceptions");
    }
}

static void sparc_has_its_fpu_generated_code_and_context_traps(void **state)
{
    static const char inputs[] =
        "-mcpu=ultrasparc -D_GNU_SOURCE -frounding-math tests/programs/sparc.c -lm";
    assert_passes_on_witness("sparcv9",
                             build_with_glibc("sparcv9", formatted("-DQEMU %s", inputs)));
    assert_status(run_guest(build_with_glibc("sparcv9", inputs)), 0);
}

/** qemu-user dies at most of these, so they are from the kernel's traps_64.c and ttable_64.S. */
static void sparc_traps_raise_their_signals(void **state)
{
    static const char *const traps[][2] = {
        {"udivx %g1, %g0, %g1", "SIGFPE, FPE_INTDIV"},
        {"ta 1", "SIGTRAP, TRAP_BRKPT"},
        {"ta 5", "SIGILL, ILL_ILLTRP"},
        {"illtrap 0", "SIGILL, ILL_ILLOPC"},
        {"rdpr %pstate, %g1", "SIGILL, ILL_PRVOPC"},
        {"ldx [%sp + 2048], %g1", "SIGBUS, BUS_ADRALN"},
    };
    for (size_t i = 0; i < COUNT_OF(traps); i++) {
        const char *source = scratch_write(
            "trap.c",
            formatted("#include \"kernel.h\"\nstatic const int right[] = {%s};\n"
                      "static void leave(int number, siginfo_t *info, void *context)\n"
                      "{ CHECK(info->si_code == right[1]); CALL(exit, 0); }\n"
                      "int main(void) { handle(right[0], leave, 0); __asm__(\"%s\"); return 1; }\n",
                      traps[i][1], traps[i][0]));
        assert_status(
            run_guest(build_bare("sparcv9", formatted("-no-pie -I tests/programs %s", source))), 0);
    }
}

static void the_auxiliary_vector_agrees_with_the_system_calls(void **state)
{
    const char *source = scratch_write(
        "auxv.c",
        "#include <sys/auxv.h>\n#include <unistd.h>\n"
        "int main(void) { return !(getauxval(AT_HWCAP) && *(char *)getauxval(AT_EXECFN) &&\n"
        "getauxval(AT_CLKTCK) == 100 && getauxval(AT_EUID) == geteuid()); }\n");
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *program = build_with_glibc(*arch, source);
        assert_passes_on_witness(*arch, program);
        assert_status(run_guest(program), 0);
    }
}

static void a_wait_that_nothing_can_end_is_an_error(void **state)
{
    const char *source =
        scratch_write("pause.c", "#include <unistd.h>\nint main(void) { pause(); }\n");
    for (const char *const *arch = every_arch; *arch; arch++)
        assert_contains(run_guest(build_with_glibc(*arch, source)).out, "waits for ever");
}

static void single_stepping_by_the_trap_flag_is_refused(void **state)
{
    const char *source =
        scratch_write("step.s", ".globl main\nmain: pushf; orl $0x100, (%rsp); popf; nop\n");
    assert_contains(run_guest(build_bare("x86_64", source)).out, "trap flag is not emulated");
}

static void counters_and_random_numbers_repeat(void **state)
{
    static const char *const readings[][2] = {
        {"x86_64", "rdtsc; mov %%rax, %0"},
        {"x86_64", "rdtscp; lea (%%rax, %%rcx), %0"},
        {"aarch64", "mrs %0, cntvct_el0"},
        {"aarch64", "mrs %0, cntpct_el0"},
        {"aarch64", "mrs %0, s3_3_c2_c4_0"},
        {"aarch64", "mrs %0, s3_3_c2_c4_1"},
        {"riscv64", "rdtime %0"},
        {"riscv64", "rdcycle %0"},
        {"sparcv9", "rd %%tick, %0"},
        {"sparcv9", "rd %%asr24, %0"},
    };
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        // The error names the address that it could not read.
        const char *source = scratch_write(
            "reading.c",
            formatted("int main(void) { long value; __asm__ volatile(\"%s\" : \"=r\"(value));\n"
                      "return *(volatile char *)((value & 0xfffffff) + 0x100000000); }\n",
                      readings[i][1]));
        const char *program = build_bare(readings[i][0], source);
        const char *first = strstr(run_guest(program).out, "cannot read 0x1");
        assert_non_null(first);
        assert_contains(run_guest(program).out,
                        formatted("%.*s", (int)strlen("cannot read 0x100000000"), first));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(system_calls_are_answered_as_linux_answers_them),
        cmocka_unit_test(traps_raise_their_signals_and_handlers_leave_no_mark),
        cmocka_unit_test(floating_point_exceptions_are_noted_and_denormals_flushed),
        cmocka_unit_test(an_unmasked_exception_is_refused_only_where_it_would_trap),
        cmocka_unit_test(sparc_has_its_fpu_generated_code_and_context_traps),
        cmocka_unit_test(sparc_traps_raise_their_signals),
        cmocka_unit_test(the_auxiliary_vector_agrees_with_the_system_calls),
        cmocka_unit_test(a_wait_that_nothing_can_end_is_an_error),
        cmocka_unit_test(single_stepping_by_the_trap_flag_is_refused),
        cmocka_unit_test(counters_and_random_numbers_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
