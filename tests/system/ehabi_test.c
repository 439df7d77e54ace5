/* EHABI holds in function bodies: what is blamed there, and what is set aside elsewhere. */
#include "helpers/fuzzing.h"
#include "helpers/guest.h"
#include "helpers/report.h"

#include <string.h>

static json_t *run_case(const char *path, const char *options, int status)
{
    struct run run = run_truestack("run %s %s", path, options);
    assert_status(run.outcome, status);
    return case_of(run, NULL, NULL, NULL);
}

static json_int_t set_aside(json_t *result)
{
    const char *verdict = NULL;
    json_t *count = NULL;
    json_int_t total = 0;
    json_object_foreach(json_object_get(result, "outside_bodies"), verdict, count)
    {
        total += json_integer_value(count);
    }
    return total;
}

/** Its body is the `mov`, the `nop` and the `add`. Before and after, the frame is not whole. */
static const char *assembled(const char *set, const char *directives)
{
    const char *text = formatted(".syntax unified\n%s\n.globl main\n.type main, %%function\n"
                                 "main: .fnstart; %s\n"
                                 "push {r4, lr}; sub sp, #16\n"
                                 "mov r4, #1; nop; add sp, #16\n"
                                 "pop {r4, lr}; mov r0, #0; bx lr\n"
                                 ".fnend; .size main, . - main\n",
                                 set, directives);
    return build_bare("arm", scratch_write("main.s", text));
}

static void a_right_entry_passes_and_each_step_outside_its_body_is_counted(void **state)
{
    json_t *result =
        run_case(assembled(".thumb", ".save {r4, lr}; .pad #16"), "-u ehabi --stop main", 0);
    assert_int_equal(verdict_count(result, "exact"), 3);
    assert_int_equal(set_aside(result), 5);
}

static void a_wrong_entry_is_blamed_throughout_the_body_whatever_it_claims(void **state)
{
    static const char *const entries[] = {
        "",
        ".save {r4, lr}",
        ".save {r4, lr}; .pad #8",
        ".save {r4, lr}; .pad #24",
        ".save {r5, lr}; .pad #16",
        ".save {r4, lr}; .setfp r7, sp",
    };
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        const char *program = assembled(i % 2 ? ".arm" : ".thumb", entries[i]);
        json_t *finding = finding_of(run_case(program, "-u ehabi --stop main", 1), "main", NULL);
        assert_string_equal(string_at(finding, "blame"), "metadata");
        assert_true(number_at(finding, "stops") >= 2);
    }
}

static void a_scenarios_wrong_opcodes_are_blamed_whoever_follows_them(void **state)
{
    const char *path = scratch_write(
        "wrong.yaml", "arch: arm\nmodules: {program: {unwind_info: ehabi}}\nfunctions:\n"
                      "  main: {calls: f}\n"
                      "  f: {frame: sp, saves: 1, size: 16, unwind_info: {bytes: 01 a8}}\n");
    static const char *const options[] = {"-u ehabi", "-u libgcc"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        assert_string_equal(
            string_at(finding_of(run_case(path, options[i], 1), "f", NULL), "blame"), "metadata");
}

static const char *with_directives(const char *directives)
{
    return scratch_write("asm.yaml",
                         formatted("arch: arm\nfunctions:\n  main: {calls: f}\n  f:\n    asm: |\n"
                                   "      .fnstart; push {r4, lr}; %s\n"
                                   "      mov r4, #1; nop; pop {r4, pc}; .fnend\n",
                                   directives));
}

static void asm_with_ehabis_directives_alone_is_judged_by_them(void **state)
{
    json_t *result = run_case(with_directives(".save {r4, lr}"), "--stop f", 0);
    assert_string_equal(string_at(result, "unwinder"), "ehabi");
    assert_int_equal(verdict_count(result, "exact"), 3);
    assert_int_equal(set_aside(result), 1);
    result = run_case(with_directives(".save {r4, lr}; .pad #8"), "--stop f", 1);
    assert_string_equal(string_at(finding_of(result, "f", NULL), "blame"), "metadata");
}

static void asm_with_both_kinds_of_directive_has_both_tables(void **state)
{
    const char *path = with_directives(".save {r5, lr}; .cfi_def_cfa_offset 8; "
                                       ".cfi_offset r4, -8; .cfi_offset lr, -4");
    json_t *result = run_case(path, "--stop f", 0);
    assert_string_equal(string_at(result, "unwinder"), "cfi");
    assert_int_equal(verdict_count(result, "exact"), 4);
    result = run_case(path, "--stop f -u ehabi", 1);
    assert_string_equal(string_at(finding_of(result, "f", NULL), "blame"), "metadata");
}

static void an_entry_that_is_never_ended_is_an_error(void **state)
{
    struct outcome outcome = run_shell(
        TRUESTACK " run %s",
        scratch_write("open.yaml", "arch: arm\nfunctions: {main: {asm: .fnstart; bx lr}}\n"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, ".fnend");
}

static void the_reference_has_no_finding_when_fuzzed(void **state)
{
    struct fuzzing fuzzing = run_fuzz("-u ehabi --runs 900");
    assert_status(fuzzing.outcome, 0);
    assert_contains(fuzzing.outcome.out, "900 programs");
}

static void compilers_entries_are_right_in_every_body(void **state)
{
    for (const char *const *path = corpus_programs("{probes,exits,realign}-arm-*-O2"); *path;
         path++)
        assert_true(set_aside(run_case(*path, "-u ehabi", 0)) > 0);
}

static void a_program_with_no_dwarf_gets_ehabi_and_needs_tables_only_for_its_own_code(void **state)
{
    const char *program = build_with_glibc("arm", "-O2 -g0 -funwind-tables tests/programs/hello.c");
    assert_string_equal(string_at(run_case(program, "--stop first", 0), "unwinder"), "ehabi");
    run_case(stripped(program), "--stop first", 0);
    program = build_with_glibc(
        "arm", "-g0 -fno-asynchronous-unwind-tables -fno-unwind-tables tests/programs/hello.c");
    json_t *result = run_case(program, "--stop first", 1);
    assert_int_equal(json_array_size(json_object_get(result, "findings")), 1);
    assert_string_equal(string_at(finding_of(result, "main", NULL), "blame"), "missing");
}

static void libgcc_is_excused_the_root_only_if_that_cannot_be_unwound(void **state)
{
    static const char *const roots[] = {"ehabi", "refusing_root"};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        const char *path = scratch_write(
            "root.yaml", formatted("arch: arm\nmodules: {program: {unwind_info: %s}}\n"
                                   "functions: {main: {calls: f}, f: {}}\nstop: f.body\n",
                                   roots[i]));
        json_t *result = run_case(path, "-u libgcc", 0);
        assert_int_equal(verdict_count(result, i ? "exact" : "cut_short"),
                         number_at(result, "stops"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_right_entry_passes_and_each_step_outside_its_body_is_counted),
        cmocka_unit_test(a_wrong_entry_is_blamed_throughout_the_body_whatever_it_claims),
        cmocka_unit_test(a_scenarios_wrong_opcodes_are_blamed_whoever_follows_them),
        cmocka_unit_test(asm_with_ehabis_directives_alone_is_judged_by_them),
        cmocka_unit_test(asm_with_both_kinds_of_directive_has_both_tables),
        cmocka_unit_test(an_entry_that_is_never_ended_is_an_error),
        cmocka_unit_test(the_reference_has_no_finding_when_fuzzed),
        cmocka_unit_test(compilers_entries_are_right_in_every_body),
        cmocka_unit_test(a_program_with_no_dwarf_gets_ehabi_and_needs_tables_only_for_its_own_code),
        cmocka_unit_test(libgcc_is_excused_the_root_only_if_that_cannot_be_unwound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
