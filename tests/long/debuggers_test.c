/* gdb and lldb on exported cores, and gdb on a walk in the foreground. */
#include "helpers/cores.h"
#include "helpers/guest.h"

#include <string.h>

#define SHAPES "scenarios/shapes/every-shape.yaml --stop dynamic.body"
#define SIGNAL "scenarios/signals/fault-in-leaf.yaml --stop helper"
#define LIBRARIES "scenarios/layout/libraries.yaml --stop forward"
#define BIASED "scenarios/layout/position-independent.yaml --stop parse.body"
#define SIGNED "scenarios/signing/both-keys.yaml --stop emit.body"
#define SCALABLE "scenarios/signing/scalable-2048.yaml --stop emit"

static void check(const char *(*pcs_by_tool)(const char *folder), const char *stop,
                  const char *arch)
{
    const char *folder = exported("%s --arch %s", stop, arch);
    assert_string_equal(pcs_by_tool(folder), true_pcs(folder));
}

static void gdb_lists_the_true_frames(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
        check(gdb_pcs, SHAPES, *arch);
        if (strcmp(*arch, "arm") == 0)
            continue;
        check(gdb_pcs, LIBRARIES, *arch);
        check(gdb_pcs, BIASED, *arch);
    }
    check(gdb_pcs, "scenarios/arm/libraries.yaml --stop forward", "arm");
    check(gdb_pcs, SIGNAL, "x86_64");
    check(gdb_pcs, SIGNAL, "aarch64");
    check(gdb_pcs, SIGNAL, "riscv64");
    check(gdb_pcs, SIGNED, "aarch64");
    check(gdb_pcs, SCALABLE, "aarch64");
    // Here the handler still has its second argument, through which gdb finds the signal's frame.
    check(gdb_pcs, "scenarios/signals/fault-in-leaf.yaml --stop handler+4", "sparcv9");
}

/** lldb crashes on a SPARC core, and its glibc has too few tables for the others. */
static const char *const core_arches[] = {"x86_64", "aarch64", "riscv64", NULL};

static void eu_stack_finds_libraries_and_biased_programs(void **state)
{
    for (const char *const *arch = core_arches; *arch; arch++) {
        check(eu_stack_pcs, LIBRARIES, *arch);
        check(eu_stack_pcs, BIASED, *arch);
        check(eu_stack_pcs, SIGNAL, *arch);
    }
}

static void lldb_lists_the_true_frames(void **state)
{
    check(lldb_pcs, SHAPES, "x86_64");
    check(lldb_pcs, SHAPES, "aarch64");
}

static void all_three_read_the_core_of_a_real_program(void **state)
{
    for (const char *const *arch = core_arches; *arch; arch++) {
        const char *stop = formatted("%s --stop msort_with_tmp.part.0@2",
                                     *corpus_programs(formatted("qsort-%s-gcc-O2", *arch)));
        check(gdb_pcs, stop, *arch);
        check(eu_stack_pcs, stop, *arch);
        if (strcmp(*arch, "riscv64") != 0) // lldb 14 reads no RISC-V core.
            check(lldb_pcs, stop, *arch);
    }
}

static void a_breakpoint_in_the_unwinder_is_hit_in_the_foreground(void **state)
{
    struct outcome outcome = run_shell(
        "DEBUGINFOD_URLS= gdb -nx -batch -ex 'set breakpoint pending on' -ex 'break walk_stack' "
        "-ex run -ex backtrace --args " TRUESTACK " show " SHAPES
        " --arch x86_64 -u %s --foreground",
        build_plugin("tests/programs/greedy_plugin.c"));
    assert_contains(outcome.out, "\nBreakpoint 1, ");
    assert_contains(outcome.out, " in show_command (");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gdb_lists_the_true_frames),
        cmocka_unit_test(eu_stack_finds_libraries_and_biased_programs),
        cmocka_unit_test(lldb_lists_the_true_frames),
        cmocka_unit_test(all_three_read_the_core_of_a_real_program),
        cmocka_unit_test(a_breakpoint_in_the_unwinder_is_hit_in_the_foreground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
