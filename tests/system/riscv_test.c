/* What is peculiar to RISC-V, and how it meets what was written before it came. */
#include "helpers/guest.h"
#include "helpers/probe.h"
#include "helpers/soundness.h"

#define THREE_FRAMES "scenarios/basics/three-frames.yaml"

static const char *status_of(struct run run)
{
    return string_at(case_of(run, NULL, "riscv64", NULL), "status");
}

static void cfi_and_libdw_are_exact_in_gccs_output(void **state)
{
    const char *pattern = "{recursion,dispatch*,alloca,realign,noreturn,probes,registers}"
                          "-riscv64-gcc-O2";
    for (const char *const *path = corpus_programs(pattern); *path; path++) {
        struct run run = run_truestack("run %s -u cfi -u libdw --expect full", *path);
        assert_status(run.outcome, 0);
        json_t *result = case_of(run, NULL, NULL, "libdw");
        assert_int_equal(verdict_count(result, "exact"), number_at(result, "stops"));
    }
}

static void a_call_through_t0_makes_a_frame_and_saves_for_its_caller(void **state)
{
    const char *program = CORPUS_DIR "/registers_millicode-riscv64-gcc-Os";
    assert_sound(program, "");
    assert_frames(program, "__riscv_save_0+0@1", "__riscv_save_0, main, _start");
    const char *shown =
        run_shell(TRUESTACK " show scenarios/asm/millicode.yaml --stop leaf+0 --format slots").out;
    assert_contains(shown, "small: return address");
    assert_contains(shown, "small: saved s1");
}

static void beneath_such_a_call_the_tables_are_tried_with_ra(void **state)
{
    struct run run =
        run_truestack("run scenarios/asm/millicode.yaml --stop save %s", probe("errs=2"));
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "small", NULL);
    assert_string_equal(string_at(finding, "blame"), "unwinder");
}

static void the_counters_count_instructions(void **state)
{
    const char *source =
        scratch_write("counters.s", ".globl main\nmain: rdcycle a1; rdtime a2; rdinstret a0\n"
                                    "sub a0, a0, a2; sub a2, a2, a1; add a0, a0, a2\n"
                                    "addi a0, a0, -2; ret\n");
    assert_status(run_truestack("run %s --expect safe", build_bare("riscv64", source)).outcome, 0);
}

static void fp_finds_the_record_below_the_frame_pointer(void **state)
{
    const char *scenario = scratch_write(
        "records.yaml", "functions: {main: {calls: f}, f: {size: 4000}}\nstop: f.body\n");
    assert_string_equal(status_of(run_truestack("run %s -u fp --arch riscv64", scenario)), "pass");
}

/** It allocates as clang does for alloca(), and then jumps as through a table. */
static void a_frame_pointer_at_the_cfa_keeps_a_jump_in_its_frame(void **state)
{
    const char *source = scratch_write(
        "alloca.s", ".globl main\n.type main, @function\nmain: .cfi_startproc\n"
                    "addi sp, sp, -16; .cfi_def_cfa_offset 16\n"
                    "sd ra, 8(sp); sd s0, 0(sp); .cfi_offset ra, -8; .cfi_offset s0, -16\n"
                    "addi s0, sp, 16; .cfi_def_cfa s0, 0\n"
                    "addi a0, sp, -48; mv sp, a0; call leaf; lla a0, 1f; jr a0; unimp\n"
                    "1: addi sp, s0, -16; .cfi_def_cfa sp, 16\n"
                    "ld ra, 8(sp); ld s0, 0(sp); .cfi_restore ra; .cfi_restore s0\n"
                    "addi sp, sp, 16; .cfi_def_cfa_offset 0\n"
                    "li a0, 0; ret; .cfi_endproc\n.size main, . - main\n"
                    "leaf: .cfi_startproc; ret; .cfi_endproc\n");
    json_t *result = assert_sound(build_bare("riscv64", source), "");
    assert_int_equal(verdict_count(result, "exact"), number_at(result, "stops"));
}

static void alignment_that_is_left_to_the_linker_is_refused(void **state)
{
    const char *scenario = scratch_write(
        "relax.yaml",
        "arch: riscv64\nfunctions: {main: {asm: '.option relax; .p2align 4; ret'}}\n");
    struct outcome outcome = run_shell(TRUESTACK " run %s", scenario);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "cannot align code");
}

static void a_plug_in_that_declares_no_arches_meets_it_too(void **state)
{
    const char *source = scratch_write(
        "old.c", "#include <truestack.h>\n"
                 "static enum truestack_ending walk(void *state, struct truestack_walk *walk) {\n"
                 "    return TRUESTACK_COMPLETE;\n"
                 "}\n"
                 "const struct truestack_unwinder *truestack_describe(const char *options) {\n"
                 "    static const struct truestack_unwinder old = {\n"
                 "        sizeof old, TRUESTACK_API_VERSION, \"old\", .walk = walk};\n"
                 "    return &old;\n"
                 "}\n");
    const char *plugin = build_plugin(source);
    assert_string_equal(status_of(run_truestack("run " THREE_FRAMES " -u %s", plugin)), "fail");
}

static void bytes_that_ran_only_on_x86_64_still_do(void **state)
{
    const char *scenario = scratch_write("bytes.yaml", "functions: {main: {bytes: 90 c3}}\n");
    struct run run = run_truestack("run %s", scenario);
    assert_status(run.outcome, 0);
    assert_string_equal(status_of(run), "unsupported");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cfi_and_libdw_are_exact_in_gccs_output),
        cmocka_unit_test(a_call_through_t0_makes_a_frame_and_saves_for_its_caller),
        cmocka_unit_test(beneath_such_a_call_the_tables_are_tried_with_ra),
        cmocka_unit_test(the_counters_count_instructions),
        cmocka_unit_test(fp_finds_the_record_below_the_frame_pointer),
        cmocka_unit_test(a_frame_pointer_at_the_cfa_keeps_a_jump_in_its_frame),
        cmocka_unit_test(alignment_that_is_left_to_the_linker_is_refused),
        cmocka_unit_test(a_plug_in_that_declares_no_arches_meets_it_too),
        cmocka_unit_test(bytes_that_ran_only_on_x86_64_still_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
