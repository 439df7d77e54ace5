/* `asm` and `bytes`, from the scenario's text to the verdict. */
#include "helpers/guest.h"
#include "helpers/report.h"

#include <string.h>

static const char *status_on(struct run run, const char *arch)
{
    return string_at(case_of(run, NULL, arch, "cfi"), "status");
}

static struct run run_text(const char *text)
{
    return run_truestack("run %s", scratch_write("s.yaml", text));
}

static void assert_refused(const char *text, const char *place, const char *message)
{
    struct outcome outcome = run_shell(TRUESTACK " run %s 2>&1", scratch_write("s.yaml", text));
    assert_status(outcome, 2);
    assert_contains(outcome.out, formatted("s.yaml:%s", place));
    assert_contains(outcome.out, message);
}

/** Its first line is line 5 of the file. */
static const char *with_body(const char *line)
{
    return formatted("arch: x86_64\nfunctions:\n  main:\n    asm: |\n      %s\n      ret\n", line);
}

static void one_text_runs_where_it_assembles(void **state)
{
    struct run run = run_text("functions: {main: {asm: 'mov x0, #1; ret'}}");
    assert_status(run.outcome, 0);
    assert_string_equal(status_on(run, "aarch64"), "pass");
    assert_string_equal(status_on(run, "x86_64"), "unsupported");
    assert_string_equal(status_on(run, "sparcv9"), "unsupported");
}

static void a_text_that_assembles_nowhere_gets_the_likeliest_assemblers_message(void **state)
{
    assert_refused(
        "functions:\n  main:\n    asm: |\n      mov x0, #1\n      movv x1, x0\n      ret\n", "5:7",
        "the aarch64 assembler says");
}

static void a_stated_architecture_must_assemble(void **state)
{
    assert_refused("arch: [x86_64, aarch64]\nfunctions: {main: {asm: 'mov x0, #1; ret'}}", "2:25",
                   "the x86_64 assembler says");
}

static void no_spelling_of_a_directive_reads_a_file(void **state)
{
    static const char *const lines[] = {
        ".include \"%s\"",
        ".INCBIN \"%s\"",
        "here: .IncBin \"%s\"",
        "nop; .incbin\"%s\"",
        "/* */ .incbin \"%s\"",
        "\".incbin\" \"%s\"",
        ".byte '\"; .incbin \"%s\"",
        ".inc/**/bin \"%s\"",
        ".irp x, bin; .inc\\x \"%s\"; .endr",
        ".IRPC x, b; .inc&x&in \"%s\"; .endr",
        ".macro m x; \\x\\()bin \"%s\"; .endm; m .inc",
        ".file 1 \"%s\"",
    };
    const char *file = scratch_write("nop.s", "nop\n");
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const char *mark = strstr(lines[i], "%s");
        const char *line = formatted("%.*s%s%s", (int)(mark - lines[i]), lines[i], file, mark + 2);
        const char *message = strstr(line, "/**/")    ? "put a space"
                              : strstr(line, ".file") ? "not a directive that a scenario may use"
                                                      : "is refused";
        assert_refused(with_body(line), "5:", message);
    }
}

static void mistakes_in_the_text_have_their_place(void **state)
{
    assert_refused(with_body(".cfi_def_cfa_ofset 8"), "5:7", "did you mean '.cfi_def_cfa_offset'?");
    assert_refused(with_body("call mian"), "5:12", "did you mean 'main'?");
    assert_refused(with_body("mov main@GOTPCREL(%rip), %rax"), "5:11", "there is no GOT");
    assert_refused(formatted("%sstacks: {far: }", with_body("mov $far.top, %eax")), "5:12",
                   "too far");
    assert_refused("functions:\n  main: {asm: ret, size: 8}", "2:20", "does not go with 'asm'");
    assert_refused("functions:\n  main: {bytes: c3 9}", "2:17", "'9' is not a byte");
    assert_refused("arch: arm64\nfunctions: {main: {bytes: c3}}", "2:27", "not whole aarch64");
}

static void a_line_that_yaml_would_cut_is_refused(void **state)
{
    assert_refused("functions:\n  main:\n    asm: mov x0, #1; ret\n", "3:10", "at the '#'");
    assert_refused("functions:\n  main: {asm: svc #0}\n  other: {}\n", "2:19", "this '#'");
    assert_refused("functions:\n  main: {asm: svc #0}\n", "2:19", "this '#'");
}

static void an_assembler_cannot_make_endless_output(void **state)
{
    assert_refused(with_body(".skip 100000000, 1"), "4:10", "limit");
    assert_refused(with_body(".bss; .skip 100000000; .text"), "4:10", "limit of 2 MiB");
}

static void a_label_is_a_stop_and_a_distant_range_is_part_of_its_function(void **state)
{
    const char *text = read_whole_file(SOURCE_DIR "/scenarios/asm/split-function.yaml", NULL);
    struct run run = run_text(formatted(
        "%sstop: callback\nexpect: {frames: [callback, split.cold, main, _start]}", text));
    assert_status(run.outcome, 0);
    run = run_text(formatted("%sstop: split.back\nexpect: {frames: [split, main, _start]}", text));
    assert_status(run.outcome, 0);
    for (const char *const *arch = every_arch; *arch; arch++)
        assert_int_equal(number_at(case_of(run, NULL, *arch, "cfi"), "stops"), 1);
}

static void given_rules_replace_the_functions_own(void **state)
{
    static const char *const cases[][2] = {
        {"{frame: sp, size: 8, unwind_info: {bytes: '0e 40'}}", "metadata"},
        {"{asm: ret, unwind_info: {bytes: '0e 40'}}", "metadata"},
        {"{asm: ret, unwind_info: none}", "missing"},
        {"{bytes: c3, unwind_info: none}", "missing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct run run =
            run_text(formatted("arch: x86_64\nfunctions: {main: {calls: f}, f: %s}", cases[i][0]));
        assert_status(run.outcome, 1);
        json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "f", NULL);
        assert_string_equal(string_at(finding, "blame"), cases[i][1]);
    }
}

static void clang_serves_where_there_is_no_gnu_as(void **state)
{
    const char *folder = scratch_path("bin");
    assert_status(run_shell("mkdir %s && ln -s \"$(command -v clang)\" %s", folder, folder), 0);
    struct outcome outcome =
        run_shell("PATH=%s " TRUESTACK " run scenarios/asm/own-cfi.yaml", folder);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "5 pass");
    outcome = run_shell("PATH=%s " TRUESTACK " run %s 2>&1", folder,
                        scratch_write("s.yaml", with_body("movv %rax, %rbx")));
    assert_contains(outcome.out, "s.yaml:5:7: error: the x86_64 assembler says");
}

static void with_no_assembler_a_case_is_an_error(void **state)
{
    struct outcome outcome = run_shell("PATH=%s " TRUESTACK " run scenarios/asm/own-cfi.yaml "
                                       "scenarios/basics/one-function.yaml 2>&1",
                                       scratch_path("nothing"));
    assert_status(outcome, 2);
    assert_contains(outcome.out, "5 pass, 5 error");
    assert_contains(outcome.out,
                    "install binutils-x86-64-linux-gnu, or choose other architectures");
}

static void the_truth_follows_every_hand_written_scenario(void **state)
{
    struct run run = run_truestack("run scenarios/asm");
    assert_status(run.outcome, 0);
    static const char *const portable[] = {
        "own-cfi",
        "return-address-in-register",
        "return-through-register",
        "split-function",
        "private-stack",
        "register-never-restored",
        "call-reads-pc",
        "jump-table",
        "scratch-registers",
        "bytes",
    };
    for (size_t i = 0; i < COUNT_OF(portable); i++)
        for (const char *const *arch = every_arch; *arch; arch++)
            assert_string_equal(
                string_at(case_of(run, formatted("/%s.yaml", portable[i]), *arch, "cfi"), "status"),
                "pass");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_text_runs_where_it_assembles),
        cmocka_unit_test(a_text_that_assembles_nowhere_gets_the_likeliest_assemblers_message),
        cmocka_unit_test(a_stated_architecture_must_assemble),
        cmocka_unit_test(no_spelling_of_a_directive_reads_a_file),
        cmocka_unit_test(mistakes_in_the_text_have_their_place),
        cmocka_unit_test(a_line_that_yaml_would_cut_is_refused),
        cmocka_unit_test(an_assembler_cannot_make_endless_output),
        cmocka_unit_test(a_label_is_a_stop_and_a_distant_range_is_part_of_its_function),
        cmocka_unit_test(given_rules_replace_the_functions_own),
        cmocka_unit_test(clang_serves_where_there_is_no_gnu_as),
        cmocka_unit_test(with_no_assembler_a_case_is_an_error),
        cmocka_unit_test(the_truth_follows_every_hand_written_scenario),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
