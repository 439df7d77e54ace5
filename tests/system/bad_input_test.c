/* Input that cannot be checked gets a message with its cause and place, and the run goes on. */
#include "helpers/guest.h"
#include "helpers/report.h"

#include <stdlib.h>
#include <string.h>

#define GOOD "scenarios/basics/one-function.yaml"

static void assert_refused(const char *path, const char *cause, const char *place)
{
    struct run run = run_truestack("run %s " GOOD " --max-instructions 1000000", path);
    assert_status(run.outcome, 2);
    assert_contains(run.outcome.err, formatted("%s:", path));
    assert_contains(run.outcome.err, cause);
    assert_contains(run.outcome.err, place);
    assert_string_equal(string_at(case_of(run, GOOD, NULL, NULL), "status"), "pass");
    json_t *result = case_of(run, path, NULL, NULL);
    assert_string_equal(string_at(result, "status"), "error");
}

static const char *source_of(const char *text)
{
    return scratch_write("guest.c", text);
}

static void a_malformed_scenario_is_refused_at_its_line_and_column(void **state)
{
    assert_refused(scratch_write("typo.yaml", "functions:\n  main: {frame: laef}\n"), "'leaf'",
                   "typo.yaml:2:17:");
    assert_refused(scratch_write("syntax.yaml", "functions:\n\tmain: {}\n"), "tab",
                   "syntax.yaml:2:1:");
    assert_refused(scratch_write("stop.yaml", "stop: main+0@2\nfunctions: {main: {}}\n"), "reached",
                   "stop.yaml:1:7:");
    assert_refused(scratch_write("lost.yaml", "program: absent\n"), "No such file", "absent");
    assert_refused(scratch_path("absent.yaml"), "No such file", "absent.yaml");
}

static void a_program_cut_short_anywhere_is_refused(void **state)
{
    size_t size = 0;
    const char *bytes = read_whole_file(CORPUS_DIR "/recursion-sparcv9-gcc-O2", &size);
    assert_status(run_shell("mkdir %s", scratch_path("cut")), 0);
    const size_t magic_size = 4;
    size_t count = 0;
    for (size_t length = magic_size; length < size; length += length < 128 ? 5 : 29, count++)
        scratch_write_bytes(formatted("cut/%zu", length), bytes, length);

    struct run run = run_truestack("run %s/*", scratch_path("cut"));
    assert_status(run.outcome, 2);
    json_t *cases = json_object_get(run.json, "cases");
    assert_int_equal(json_array_size(cases), count);
    for (size_t i = 0; i < count; i++)
        assert_contains(string_at(json_array_get(cases, i), "reason"), "truncated");
}

static void a_file_that_is_no_program_of_ours_is_refused(void **state)
{
    const char *source = source_of("int main(void) { return 0; }\nvoid entry(void) {}\n");
    const struct {
        const char *compiler;
        const char *cause;
    } files[] = {
        {"gcc -shared -e entry -Wl,--no-as-needed", "a library, not a program"},
        {"gcc -c", "object file"},
        {"gcc -shared", "no entry point"},
        {"gcc -m32 -nostdlib -static -e entry", "32-bit"},
        {"aarch64-linux-gnu-gcc -mbig-endian -nostdlib -static -e entry", "big-endian"},
        {"clang --target=powerpc64le-linux-gnu -fuse-ld=lld -nostdlib -static -Wl,-e,entry",
         "unsupported architecture"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = scratch_path("foreign");
        assert_status(run_shell("%s %s -o %s", files[i].compiler, source, path), 0);
        assert_refused(path, files[i].cause, "foreign: error:");
    }
}

static void a_second_process_is_refused(void **state)
{
    const char *source = source_of("#include <unistd.h>\nint main(void) { return fork(); }\n");
    for (const char *const *arch = every_arch; *arch; arch++)
        assert_refused(build_with_glibc(*arch, source), "another process",
                       strcmp(*arch, "arm") == 0 ? "at __libc_do_syscall" : "at _Fork");
}

static void a_guest_that_never_ends_is_stopped(void **state)
{
    const char *source = source_of("int main(void) { for (;;); }\n");
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *program = build_bare(*arch, source);
        assert_refused(program, "limit of 1000000 instructions", "at main+");
        struct run part =
            run_truestack("run %s --max-stops 100 --max-instructions 200000", program);
        assert_status(part.outcome, 0);
    }
}

static void endless_recursion_overflows_the_stack(void **state)
{
    const char *source =
        source_of("int main(void) { volatile char a[200]; a[0] = 1; return main() + a[0]; }\n");
    for (const char *const *arch = every_arch; *arch; arch++)
        assert_refused(build_bare(*arch, formatted("-O0 %s", source)), "overflowed its stack",
                       "at main+");
}

static void an_abort_is_reported_with_the_guests_last_words(void **state)
{
    const char *source = source_of("#include <assert.h>\nint main(int n) { assert(n == 7); }\n");
    for (const char *const *arch = every_arch; *arch; arch++)
        assert_refused(build_with_glibc(*arch, source), "`n == 7' failed", "aborted at");
}

static void a_failing_exit_is_an_error_that_keeps_the_findings_before_it(void **state)
{
    const char *source = source_of("int main(void) { return 3; }\n");
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *program = build_bare(*arch, source);
        assert_refused(program, "status 3", "at _start+");
        struct run run = run_truestack("run %s -u broken:pc-off-by-one", program);
        assert_status(run.outcome, 2);
        finding_of(case_of(run, NULL, NULL, NULL), "main", NULL);
    }
}

static void an_instruction_that_cannot_run_is_named(void **state)
{
    static const struct {
        const char *arch;
        const char *code;
        const char *cause;
    } instructions[] = {
        {"x86_64", "vpaddd %xmm0, %xmm1, %xmm2", "AVX"},
        {"x86_64", "vpaddd %ymm0, %ymm1, %ymm2", "AVX"},
        {"x86_64", "vpaddd %zmm0, %zmm1, %zmm2", "AVX"},
        {"x86_64", "fbstp (%rsp)", "would give a wrong result"},
        {"x86_64", "int $0x80", "32-bit system calls"},
        {"x86_64", "mov %eax, %fs", "segment descriptors"},
        {"x86_64", "rdrand %rax", "no two runs"},
        {"x86_64", "ud2", "`ud2`"},
        {"x86_64", "hlt", "`hlt`"},
        {"x86_64", "mov 8, %eax", "cannot read 0x8"},
        {"aarch64", ".arch armv8.2-a+sve; ptrue p0.b", "SVE"},
        {"aarch64", ".inst 0x00010000", "0x00010000"},
        {"sparcv9", ".word 0x81b00962", "VIS instructions for pixels"}, // fpmerge
        {"sparcv9", "ld [%g0 + 9], %o0", "cannot read 0x9"},
        {"sparcv9", "stx %o0, [%g0 + 9]", "cannot write 0x9"},
        {"sparcv9", "ld [%sp + 2048], %o0", "it traps"},
        {"sparcv9", "illtrap 0", "cannot run"},
        {"riscv64", ".2byte 0x8000", "RV64GC"},
        {"riscv64", ".2byte 0x9c41", "RV64GC"},
        {"riscv64", ".2byte 0", "it traps"},
        {"riscv64", "csrr a0, mstatus", "it traps"},
        {"riscv64", "ebreak", "it traps"},
    };
    for (size_t i = 0; i < COUNT_OF(instructions); i++) {
        const char *text = formatted(".globl main\n.type main, %%function\nmain: %s\n"
                                     ".size main, . - main\n",
                                     instructions[i].code);
        assert_refused(build_bare(instructions[i].arch, scratch_write("guest.s", text)),
                       instructions[i].cause, "at main+0x0");
    }
}

static void a_misaligned_sparc_jump_to_no_code_gives_its_target(void **state)
{
    const char *source = scratch_write("guest.s", ".globl main\nmain: jmp %g0 + 9; nop\n");
    assert_refused(build_bare("sparcv9", source), "to 0x9, where there is no code", "jumped from");
}

/** Bit 54 is above each CPU's physical addresses, and below AArch64's tag. */
static void a_wild_pointer_does_not_wrap_round_to_real_memory(void **state)
{
    static const struct {
        const char *arch;
        /** Points a register at main, but for that bit. */
        const char *aim;
        const char *accesses[3];
    } guests[] = {
        {"x86_64",
         "lea main(%rip), %rax; bts $54, %rax",
         {"mov (%rax), %ecx", "mov %ecx, (%rax)", "jmp *%rax"}},
        {"aarch64",
         "adr x0, main; orr x0, x0, #1 << 54",
         {"ldr w1, [x0]", "str w1, [x0]", "br x0"}},
        {"sparcv9",
         "set main, %o0; mov 1, %o1; sllx %o1, 54, %o1; or %o0, %o1, %o0",
         {"ld [%o0], %o1", "st %o1, [%o0]", "jmp %o0; nop"}},
        {"riscv64",
         "lla a0, main; li a1, 1 << 54; or a0, a0, a1",
         {"lw a1, 0(a0)", "sw a1, 0(a0)", "jr a0"}},
    };
    static const char *const causes[] = {"cannot read", "cannot write", "to"};
    for (size_t i = 0; i < COUNT_OF(guests); i++) {
        for (size_t kind = 0; kind < COUNT_OF(causes); kind++) {
            const char *text = formatted(".globl main\n.type main, %%function\nmain: %s; %s\n"
                                         ".size main, . - main\n",
                                         guests[i].aim, guests[i].accesses[kind]);
            const char *program = build_bare(guests[i].arch, scratch_write("guest.s", text));
            uint64_t address = strtoull(run_shell("nm %s | grep -w main", program).out, NULL, 16);
            assert_refused(program, formatted("%s %#lx", causes[kind], address | 1UL << 54),
                           "main+0x");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_malformed_scenario_is_refused_at_its_line_and_column),
        cmocka_unit_test(a_program_cut_short_anywhere_is_refused),
        cmocka_unit_test(a_file_that_is_no_program_of_ours_is_refused),
        cmocka_unit_test(a_second_process_is_refused),
        cmocka_unit_test(a_guest_that_never_ends_is_stopped),
        cmocka_unit_test(endless_recursion_overflows_the_stack),
        cmocka_unit_test(an_abort_is_reported_with_the_guests_last_words),
        cmocka_unit_test(a_failing_exit_is_an_error_that_keeps_the_findings_before_it),
        cmocka_unit_test(an_instruction_that_cannot_run_is_named),
        cmocka_unit_test(a_wild_pointer_does_not_wrap_round_to_real_memory),
        cmocka_unit_test(a_misaligned_sparc_jump_to_no_code_gives_its_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
