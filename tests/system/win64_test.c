/* Windows x64 frames, as a user meets them. */
#include "helpers/fuzzing.h"
#include "helpers/report.h"

#include <string.h>

#define WIN64 "scenarios/win64/"
#define BUGS "scenarios/bugs/"
#define PROGRAMS CORPUS_DIR "/windows/"

static size_t count_status(struct run run, const char *status)
{
    json_t *cases = json_object_get(run.json, "cases");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++)
        count += strcmp(string_at(json_array_get(cases, i), "status"), status) == 0;
    return count;
}

static void the_reference_is_the_default_and_agrees_with_the_truth(void **state)
{
    struct run run = run_truestack("run " WIN64);
    assert_status(run.outcome, 0);
    assert_true(count_status(run, "pass") >= 22);
    assert_int_equal(count_status(run, "unsupported"), 0);
    json_t *vectors = case_of(run, "vectors.yaml", "x86_64", "win64");
    assert_int_equal(verdict_count(vectors, "exact"), number_at(vectors, "stops"));
}

static void an_unwinder_that_reads_only_dwarf_is_unsupported(void **state)
{
    struct run run =
        run_truestack("run " WIN64 "mixed-stack.yaml " WIN64 "pushes.yaml -u cfi -u fp");
    assert_status(run.outcome, 2);
    assert_int_equal(count_status(run, "unsupported"), 4);
    assert_contains(run.outcome.err, "does not read Windows unwind tables");
}

static void each_broken_walker_is_caught_where_its_defect_matters_and_only_there(void **state)
{
    static const char *const catches[][3] = {
        {"assumes-rbp", WIN64 "frame-registers.yaml", "in_r15"},
        {"no-frame-offset", BUGS "frame-register-undone.yaml", "f"},
        {"ignores-chain", WIN64 "shrink-wrapped.yaml", "inner"},
        {"epilog-in-caller", WIN64 "call-ends-like-ret.yaml", "f"},
        {"half-vectors", WIN64 "vectors.yaml", "inner"},
        {"stale-modules", WIN64 "load-library.yaml", "two"},
        {"stale-modules", WIN64 "registered-table.yaml", "compiled"},
        {"no-progress-check", WIN64 "frame-register-cycle.yaml", "nested"},
    };
    for (size_t i = 0; i < COUNT_OF(catches); i++) {
        struct run run = run_truestack("run " WIN64 "three-frames.yaml %s -u broken:win64-%s",
                                       catches[i][1], catches[i][0]);
        assert_string_equal(string_at(case_of(run, "three-frames.yaml", NULL, NULL), "status"),
                            "pass");
        json_t *finding = finding_of(case_of(run, catches[i][1], NULL, NULL), catches[i][2], NULL);
        assert_string_equal(string_at(finding, "blame"), "unwinder");
    }
}

static void a_walker_that_takes_return_addresses_as_windows_does_raises_no_alarm(void **state)
{
    const char *walker = "-u broken:win64-no-minus-1";
    assert_status(
        run_truestack("run " WIN64 " " PROGRAMS "noreturn-clang-O2.exe %s", walker).outcome, 0);
    assert_status(run_fuzz("%s --mode intact --runs 300 -j 1", walker).outcome, 0);
}

static void a_last_call_without_padding_is_not_the_unwinders_fault(void **state)
{
    // The return address is in a leaf, then at the start of a function that has an entry.
    static const char *const neighbours[] = {"frame: leaf", "frame: win64, saves: 2"};
    for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
        const char *path = scratch_write(
            "unpadded.yaml", formatted("arch: x86_64\nfunctions:\n"
                                       "  main: {saves: 1, noreturn_call: next, padding: false}\n"
                                       "  next: {%s}\n",
                                       neighbours[i]));
        struct run run = run_truestack("run %s -u win64 -u broken:win64-no-minus-1", path);
        assert_status(run.outcome, 1);
        assert_string_equal(string_at(case_of(run, NULL, NULL, "win64"), "status"), "pass");
        json_t *finding =
            finding_of(case_of(run, NULL, NULL, "broken:win64-no-minus-1"), "main", NULL);
        assert_string_equal(string_at(finding, "blame"), "metadata");
        assert_contains(run.outcome.out, "The call needs a nop or an int3 after it.");
    }
}

static void clangs_programs_lose_no_register_at_any_instruction(void **state)
{
    struct run run = run_truestack("run " PROGRAMS "*-clang-*.exe --expect full");
    assert_status(run.outcome, 0);
    assert_int_equal(count_status(run, "pass"), 24);
}

static void a_stripped_program_names_its_functions_by_their_entries(void **state)
{
    const char *stripped = scratch_path("stripped.exe");
    assert_status(run_shell("llvm-strip " PROGRAMS "registers-clang-O2.exe -o %s", stripped), 0);
    assert_status(run_truestack("run %s --expect full", stripped).outcome, 0);
    assert_contains(run_shell(TRUESTACK " show %s --stop calls", stripped).out,
                    "sub_140001000+0x4");
}

static const char *frames_at(const char *scenario, const char *stop)
{
    struct outcome outcome = run_shell(TRUESTACK " show %s --stop %s", scenario, stop);
    assert_status(outcome, 0);
    return outcome.out;
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void win64_registers_are_not_judged_under_an_elf_callee(void **state)
{
    // Of inner, callback, outer, main and _start, the callees of outer and _start are ELF code.
    const char *text = frames_at(WIN64 "mixed-stack.yaml", "inner.body");
    assert_int_equal(count_of(text, "rsi=(not judged)"), 2);
    assert_int_equal(count_of(text, "xmm15.high=(not judged)"), 2);
    assert_int_equal(count_of(text, "rbx=(not judged)"), 0);
    assert_lacks(frames_at("scenarios/basics/three-frames.yaml --arch x86_64", "emit"), "rsi=");
}

static void a_save_that_the_table_omits_is_blamed_on_it_even_in_a_vectors_upper_half(void **state)
{
    struct run run = run_truestack(
        "run %s", scratch_write("upper.yaml", "arch: x86_64\nfunctions:\n"
                                              "  main: {frame: win64, calls: f}\n"
                                              "  f: {asm: 'movaps %xmm9, 8(%rsp); movlhps %xmm9, "
                                              "%xmm9; movaps 8(%rsp), %xmm9; ret'}\n"));
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "f", "wrong register");
    assert_string_equal(string_at(finding, "blame"), "missing");
    assert_contains(run.outcome.out, "It gave xmm9.high=");
}

static void the_slot_map_shows_vectors_and_the_home_area(void **state)
{
    const char *text = frames_at(WIN64 "home-area.yaml --format slots", "leaf");
    assert_contains(text, "#1 f: saved xmm6.high\n");
    assert_contains(text, "#1 f: saved rsi\n");
    assert_int_equal(count_of(text, "#1 f: home area"), 4);
    assert_int_equal(count_of(text, "#2 main: home area"), 2);
}

static void a_crash_report_ends_at_generated_code_and_names_it(void **state)
{
    const char *text = frames_at(WIN64 "registered-table.yaml --format hs_err", "runtime+1");
    assert_contains(text, "\nNative frames: (J=compiled Java code, j=interpreted, Vv=VM code, "
                          "C=native code)\nC  [program+0x10");
    assert_contains(text, "]  runtime+0x1\nC  0x00000068000010");
    assert_contains(text, "\n\nThe last pc belongs to compiled (printed below).\n");
    assert_lacks(text, "main");
}

static void a_crash_report_ends_at_a_leaf_only_on_windows(void **state)
{
    const char *text = frames_at(WIN64 "three-frames.yaml --format hs_err", "emit");
    assert_int_equal(count_of(text, "\nC  ["), 1);
    assert_lacks(text, "last pc");
    text = frames_at("scenarios/basics/three-frames.yaml --arch aarch64 --format hs_err", "emit");
    assert_int_equal(count_of(text, "\nC  ["), 4);
}

static void a_crash_report_lists_at_most_100_frames(void **state)
{
    const char *path =
        scratch_write("deep.yaml", "arch: x86_64\nmodules: {jvm.dll: }\nfunctions:\n"
                                   "  main: {frame: win64, module: jvm.dll, recurse: 120}\n");
    const char *text = frames_at(formatted("%s --format hs_err", path), "main@99");
    assert_int_equal(count_of(text, "\nV  [jvm.dll+0x"), 99);
    assert_contains(text, "_start+0x");
    assert_lacks(text, "more frames");
    text = frames_at(formatted("%s --format hs_err", path), "main@100");
    assert_int_equal(count_of(text, "\nV  [jvm.dll+0x"), 100);
    assert_contains(text, "\n...<more frames>...\n\n");
}

static void a_crash_report_keeps_a_recursive_caller_that_has_the_same_pc(void **state)
{
    const char *path = scratch_write(
        "same.yaml", "arch: x86_64\nfunctions:\n  main: {frame: win64, calls: f}\n"
                     "  f: {asm: 'mov $3, %ecx; jmp g'}\n"
                     "  g: {asm: 'sub $40, %rsp; .seh_stackalloc 40; .seh_endprologue; "
                     "dec %ecx; jz 1f; call g; 1: add $40, %rsp; ret'}\n");
    // Three frames of g, once as the truth and once as the answer.
    const char *text = frames_at(formatted("%s --format hs_err -u win64", path), "g+13@1");
    assert_int_equal(count_of(text, "]  g+0xd\n"), 2 * 3);
}

static void mistakes_in_a_scenario_are_explained(void **state)
{
    static const char *const mistakes[][2] = {
        {"saves: [rsi]", "except with 'frame: win64'"},
        {"frame_register: rax", "cannot be a frame register"},
        {"frame: win64, frame_offset: 16", "but no 'frame_register'"},
        {"frame_offset: 24", "multiple of 16"},
        {"machine_frame: true, unwind_version: 2", "version 2 cannot describe"},
        {"asm: '.seh_pushreg %eax; ret'", "write it like '.seh_pushreg %rbx'"},
        {"asm: '.seh_stackalloc 12; .seh_endprologue; ret'", "multiple of 8"},
        {"asm: '.seh_stackalloc main; .seh_endprologue; ret'", "must be a constant"},
        {"asm: '.seh_pushreg %rbx; ret'", "no .seh_endprologue"},
        {"asm: '.seh_endprologue; .seh_pushreg %rbx; ret'", "belongs before"},
        {"asm: '.nops 256; .seh_endprologue; ret'", "at most 255 bytes"},
        {"asm: '.seh_endchained; ret'", "no .seh_startchained"},
        {"asm: '.seh_handler nobody, @except; ret'", "of the same module"},
        {"asm: '.seh_endprologue; .cfi_def_cfa_offset 8; ret'", "which has no DWARF"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        struct outcome outcome = run_shell(
            TRUESTACK " run %s 2>&1",
            scratch_write("bad.yaml",
                          formatted("arch: x86_64\nfunctions:\n  main: {%s}\n", mistakes[i][0])));
        assert_status(outcome, 2);
        assert_contains(outcome.out, "bad.yaml:3:");
        assert_contains(outcome.out, mistakes[i][1]);
    }
}

static void a_cut_program_and_one_with_imports_are_refused(void **state)
{
    const char *cut =
        scratch_write_bytes("cut.exe", read_whole_file(PROGRAMS "alloca-clang-O2.exe", NULL), 1100);
    assert_contains(run_shell(TRUESTACK " run %s 2>&1", cut).out, "truncated or damaged PE file");
    scratch_write("k.def", "LIBRARY kernel32.dll\nEXPORTS\nExitProcess\n");
    scratch_write("i.s", ".globl main; main: jmp ExitProcess\n");
    struct outcome outcome = run_shell(
        "cd %s && lld-link /def:k.def /machine:x64 /out:k.lib && llvm-mc -filetype obj -triple "
        "x86_64-pc-windows-msvc i.s -o i.obj && lld-link /entry:main /subsystem:console i.obj "
        "k.lib "
        "&& " TRUESTACK " run i.exe 2>&1",
        scratch_path(""));
    assert_status(outcome, 2);
    assert_contains(outcome.out, "it imports from kernel32.dll");
}

static void a_command_is_given_the_function_tables(void **state)
{
    const char *script = scratch_write(
        "tables.sh", "read -r hello; echo 'unwinder 1 name=tables reads=windows_tables'\n"
                     "while read -r verb rest; do\n"
                     "  if [ $verb = walk ]; then\n"
                     "    echo function_tables; read -r reply; echo \"$reply\" >&2; echo unstated\n"
                     "  else echo ok; fi\n"
                     "done\n");
    struct outcome outcome = run_shell(
        TRUESTACK " show " WIN64 "registered-table.yaml --stop runtime -u 'exec:sh %s'", script);
    assert_contains(outcome.err, "ok 0x400000,");
    assert_contains(outcome.err, ",0x6800003000,1\n");
}

static void the_fuzzer_finds_nothing_in_the_reference_and_reduces_a_real_fault(void **state)
{
    assert_status(run_fuzz("-u win64 --runs 300 -j 1").outcome, 0);
    const char *walker = "broken:win64-ignores-chain";
    struct fuzzing fuzzing = run_fuzz("-u %s --runs 1000 --max-findings 1 -j 1", walker);
    assert_short_and_replayable(fuzzing, walker);
    assert_contains(run_shell("cat %s/*.yaml", fuzzing.folder).out, "save_by: chain");
}

static void rival_words_of_a_dialect_are_refused(void **state)
{
    struct outcome outcome = run_shell(
        TRUESTACK " run %s",
        scratch_write("rivals.yaml", "functions: {f: {win64_dialect: [rep_ret, ret_imm]}}"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "the dialect of 'f' cannot have both 'rep_ret' and 'ret_imm'");
}

static void the_reducer_keeps_only_the_word_that_a_fault_needs(void **state)
{
    const char *path = scratch_write(
        "words.yaml", "functions: {f: {saves: 2, win64_dialect: [bnd, chained_body, far_codes]}}");
    struct outcome outcome = run_shell(TRUESTACK " reduce %s -u broken:win64-ignores-chain", path);
    assert_contains(outcome.out, "win64_dialect: chained_body}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_is_the_default_and_agrees_with_the_truth),
        cmocka_unit_test(an_unwinder_that_reads_only_dwarf_is_unsupported),
        cmocka_unit_test(each_broken_walker_is_caught_where_its_defect_matters_and_only_there),
        cmocka_unit_test(a_walker_that_takes_return_addresses_as_windows_does_raises_no_alarm),
        cmocka_unit_test(a_last_call_without_padding_is_not_the_unwinders_fault),
        cmocka_unit_test(clangs_programs_lose_no_register_at_any_instruction),
        cmocka_unit_test(a_stripped_program_names_its_functions_by_their_entries),
        cmocka_unit_test(win64_registers_are_not_judged_under_an_elf_callee),
        cmocka_unit_test(a_save_that_the_table_omits_is_blamed_on_it_even_in_a_vectors_upper_half),
        cmocka_unit_test(the_slot_map_shows_vectors_and_the_home_area),
        cmocka_unit_test(a_crash_report_ends_at_generated_code_and_names_it),
        cmocka_unit_test(a_crash_report_ends_at_a_leaf_only_on_windows),
        cmocka_unit_test(a_crash_report_lists_at_most_100_frames),
        cmocka_unit_test(a_crash_report_keeps_a_recursive_caller_that_has_the_same_pc),
        cmocka_unit_test(mistakes_in_a_scenario_are_explained),
        cmocka_unit_test(rival_words_of_a_dialect_are_refused),
        cmocka_unit_test(the_reducer_keeps_only_the_word_that_a_fault_needs),
        cmocka_unit_test(a_cut_program_and_one_with_imports_are_refused),
        cmocka_unit_test(a_command_is_given_the_function_tables),
        cmocka_unit_test(the_fuzzer_finds_nothing_in_the_reference_and_reduces_a_real_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
