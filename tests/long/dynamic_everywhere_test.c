/* Dynamically linked C and C++ on every architecture, and debuggers on mapped modules. */
#include "helpers/cross.h"
#include "helpers/dynamic.h"

#include <string.h>

/*
 * readelf and objdump confirm these. In ld.so, the table of _dl_runtime_resolve leaves out what the
 * PLT has pushed on AArch64, and is empty on RISC-V. AArch64's _start marks the root only after its
 * first instruction. Linux's trampoline for RISC-V has no rules.
 */
static void foreign_programs_run_as_under_qemu(void **state)
{
    static const char *const aarch64[] = {"sub_*.ld_linux_aarch64", "_start", NULL};
    static const char *const riscv64[] = {"sub_*.ld_linux_riscv64_lp64d", "__vdso_rt_sigreturn",
                                          NULL};
    assert_wrong_tables_only_in(
        assert_runs_as_on_witness("aarch64", build_hosted("aarch64-linux-gnu-gcc", "", "")),
        aarch64);
    assert_wrong_tables_only_in(
        assert_runs_as_on_witness("riscv64", build_hosted("riscv64-linux-gnu-gcc", "", "")),
        riscv64);
    // gcc's tables are wrong in the delay slot of every `return`.
    assert_runs_as_on_witness("sparcv9", build_hosted("sparc64-linux-gnu-gcc", "", ""));
}

/** tests/pinned_findings.txt explains libgcc's, and the others are as above. */
static const char *const wrong_tables[] = {"_Unwind_RaiseException", "_Unwind_Resume",
                                           "sub_*.ld_linux_[ar]*", "_start", NULL};

static void exceptions_are_caught_as_they_are_natively(void **state)
{
    for (const struct cross_target *target = cross_targets;
         target < cross_targets + CROSS_TARGET_COUNT; target++) {
        const char *program = scratch_path(target->arch);
        assert_status(
            run_shell("%s-g++ tests/programs/dynamic/throws.cc -o '%s'", target->triple, program),
            0);
        json_t *report_case = assert_runs_as_on_witness(target->arch, program);
        // gcc's tables for SPARC are wrong in the delay slot of every `return`.
        if (strcmp(target->arch, "sparcv9") != 0)
            assert_wrong_tables_only_in(report_case, wrong_tables);
    }
}

static void arm_programs_run_as_under_qemu(void **state)
{
    const char *program = scratch_path("throws");
    assert_runs_as_on_witness("arm", build_hosted("arm-linux-gnueabihf-gcc -g", "", ""));
    assert_status(
        run_shell("arm-linux-gnueabihf-g++ -g tests/programs/dynamic/throws.cc -o '%s'", program),
        0);
    assert_runs_as_on_witness("arm", program);
}

static void debuggers_follow_libraries_that_take_turns_at_an_address(void **state)
{
    struct run run = run_truestack("run '%s' -u gdb -u lldb --stop twice --stop second_visit "
                                   "--stop __vdso_clock_gettime",
                                   build_hosted("gcc", "", ""));
    assert_status(run.outcome, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(foreign_programs_run_as_under_qemu),
        cmocka_unit_test(exceptions_are_caught_as_they_are_natively),
        cmocka_unit_test(arm_programs_run_as_under_qemu),
        cmocka_unit_test(debuggers_follow_libraries_that_take_turns_at_an_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
