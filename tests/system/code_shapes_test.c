/* The shapes of compiled code, as other tools see them. scenarios/code has them walked. */
#include "helpers/test.h"

#include <stdlib.h>
#include <string.h>

static const char *with_keys(const char *keys)
{
    return scratch_write("shape.yaml", formatted("functions:\n"
                                                 "  main: {saves: 1, calls: f}\n"
                                                 "  f: {%s}\n"
                                                 "  leaf: {frame: leaf}\n",
                                                 keys));
}

/** What `tool` prints of the x86_64 program in which `f` has these keys. */
static const char *seen_by(const char *tool, const char *keys)
{
    const char *folder = scratch_path("exported");
    struct outcome outcome =
        run_shell("rm -rf %s; " TRUESTACK " export %s --arch x86_64 --stop main@1 --out %s && "
                  "%s %s/program",
                  folder, with_keys(keys), folder, tool, folder);
    assert_status(outcome, 0);
    return outcome.out;
}

static void the_plt_has_the_expression_that_the_linker_writes(void **state)
{
    const char *source = scratch_write("call.c", "void g(void); void f(void) { g(); }\n");
    const char *library = scratch_path("call.so");
    struct outcome linked =
        run_shell("x86_64-linux-gnu-gcc -shared -fPIC -nostdlib -fcf-protection=none -Wl,-z,lazy "
                  "%s -o %s && readelf -wf %s | grep DW_CFA_def_cfa_expression",
                  source, library, library);
    assert_status(linked, 0);
    assert_contains(seen_by("readelf -wf", "plt: true"), linked.out);
}

static void an_epilogue_in_the_middle_stands_between_remember_and_restore(void **state)
{
    assert_contains(seen_by("readelf -wf", "frame: sp, epilogues: 2"),
                    "DW_CFA_remember_state\n  DW_CFA_def_cfa_offset: 8\n");
    assert_contains(seen_by("readelf -wf", "frame: sp, epilogues: 2"), "DW_CFA_restore_state");
}

static void the_size_of_arguments_is_stated_only_with_a_landing_pad(void **state)
{
    assert_lacks(seen_by("readelf -wf", "arguments: 3, calls: leaf"), "args_size");
    const char *frames = seen_by("readelf -wf", "arguments: 3, landing_pad: true, calls: leaf");
    assert_contains(frames, "\"zPLR\"");
    assert_contains(frames, "DW_CFA_GNU_args_size: 32");
}

static void the_lsda_leads_to_the_code_after_the_epilogue(void **state)
{
    static const char keys[] = "landing_pad: true, calls: leaf";
    static const char label[] = "Landing pad:       0x";
    const char *pad = strstr(seen_by("eu-readelf --debug-dump=exception", keys), label);
    const char *code = seen_by("objdump --no-show-raw-insn --disassemble=f", keys);
    assert_non_null(pad);
    unsigned long start = strtoul(strstr(code, " <f>:") - 16, NULL, 16);
    assert_contains(code,
                    formatted("ret\n  %lx:\tnop", start + strtoul(pad + strlen(label), NULL, 16)));
}

static void a_long_function_needs_the_widest_advance(void **state)
{
    assert_contains(seen_by("readelf -wf", "unused_code: 70000"), "DW_CFA_advance_loc4");
}

static void every_neighbour_has_an_fde(void **state)
{
    assert_contains(seen_by("eu-readelf --debug-dump=frame", "neighbours: 2000"),
                    "fde_count:        2004\n");
}

static void keys_that_cannot_be_built_together_are_refused(void **state)
{
    static const char *const cases[][2] = {
        {"frame: win64, plt: true", "is in a PE module, so it takes no 'plt'"},
        {"sign: true, sp_rule: saved", "cannot have both 'sign' and 'sp_rule'"},
        {"frame: alloca, sp_rule: saved", "its frame must be 'fp', 'sp' or 'leaf'"},
        {"frame: leaf, neighbours: 2", "cannot call 'neighbours'"},
        {"neighbours: 100000", "passes the limit of 100000 functions"},
        {"frame: hotspot.compiled, epilogues: 2", "takes no 'epilogues'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = run_shell(TRUESTACK " run %s", with_keys(cases[i][0]));
        assert_status(outcome, 2);
        assert_contains(formatted("%s%s", outcome.out, outcome.err), cases[i][1]);
    }
}

static void a_tag_declines_a_shape_and_reduction_keeps_only_that_shape(void **state)
{
    const char *path = with_keys("cold: true, epilogues: 3, shrink_wrap: true, landing_pad: true, "
                                 "arguments: 2, plt: true, outlined: body, sp_rule: saved, "
                                 "unused_code: 100, neighbours: 3, calls: leaf");
    const char *options = formatted("%s --arch x86_64 -u libunwind", path);
    assert_status(run_shell(TRUESTACK " run %s --arch x86_64", path), 0);
    assert_status(run_shell(TRUESTACK " run %s", options), 1);
    assert_status(run_shell(TRUESTACK " run %s --without saved_sp", options), 0);
    assert_contains(run_shell(TRUESTACK " reduce %s", options).out, ": {sp_rule: saved}\n");
}

/** The leaf's return address is in a scratch register, which only its callee's rules keep. */
static void a_fault_beyond_outlined_code_is_not_blamed_on_the_tables(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " run %s --arch sparcv9 -u libdw",
                                       with_keys("frame: leaf, size: 16, outlined: body"));
    assert_status(outcome, 1);
    assert_contains(outcome.out, "blame: the unwinder");
    assert_lacks(outcome.out, "blame: the program's tables");
}

static void registered_dwarf_is_left_out_unless_the_unwinder_reads_it(void **state)
{
    static const char run[] = TRUESTACK " run scenarios/code/registered-again.yaml --arch x86_64";
    static const char *const readers[] = {"cfi", "libgcc", "gdb"};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        struct outcome outcome = run_shell("%s -u %s", run, readers[i]);
        assert_status(outcome, 0);
        assert_lacks(outcome.out, "left out");
    }
    struct outcome outcome = run_shell("%s -u libdw", run);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "left out by [registered_dwarf]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plt_has_the_expression_that_the_linker_writes),
        cmocka_unit_test(an_epilogue_in_the_middle_stands_between_remember_and_restore),
        cmocka_unit_test(the_size_of_arguments_is_stated_only_with_a_landing_pad),
        cmocka_unit_test(the_lsda_leads_to_the_code_after_the_epilogue),
        cmocka_unit_test(a_long_function_needs_the_widest_advance),
        cmocka_unit_test(every_neighbour_has_an_fde),
        cmocka_unit_test(keys_that_cannot_be_built_together_are_refused),
        cmocka_unit_test(a_tag_declines_a_shape_and_reduction_keeps_only_that_shape),
        cmocka_unit_test(a_fault_beyond_outlined_code_is_not_blamed_on_the_tables),
        cmocka_unit_test(registered_dwarf_is_left_out_unless_the_unwinder_reads_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
