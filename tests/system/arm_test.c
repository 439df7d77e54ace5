/* What is peculiar to 32-bit ARM in real programs: two instruction sets, IT blocks, d8 to d15. */
#include "emulated/image/image.h"
#include "emulated/image/module_code.h"
#include "helpers/guest.h"
#include "helpers/soundness.h"

#include <stdlib.h>
#include <string.h>

static void assert_runs_to_its_end(const char *program)
{
    assert_status(run_truestack("run %s --stop main+0 --expect safe", program).outcome, 0);
}

static void cfi_and_libdw_are_exact_in_both_instruction_sets(void **state)
{
    const char *pattern = "{recursion,dispatch,registers}{,_interworking}-arm-gcc-O2";
    for (const char *const *path = corpus_programs(pattern); *path; path++) {
        struct run run = run_truestack("run %s -u cfi -u libdw", *path);
        assert_status(run.outcome, 0);
        json_t *result = case_of(run, NULL, NULL, "cfi");
        assert_int_equal(verdict_count(result, "exact"), number_at(result, "stops"));
    }
}

static void both_signal_frames_are_linuxs_and_an_it_block_goes_on_after_them(void **state)
{
    const char *source = "tests/programs/arm_signals.c";
    assert_status(run_shell("%s %s", qemu_for("arm"),
                            build_with_glibc("arm", formatted("-DFOR_QEMU %s", source))),
                  0);
    assert_runs_to_its_end(build_with_glibc("arm", source));
}

static const char *assembled(const char *text)
{
    return build_bare("arm", scratch_write("main.s", formatted(".syntax unified\n.globl main\n"
                                                               ".type main, %%function\n%s",
                                                               text)));
}

static void a_call_or_a_return_whose_condition_fails_changes_no_frame(void **state)
{
    static const char *const sets[] = {".arm", ".thumb"};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        const char *program = assembled(
            formatted("%s\nmain: .cfi_startproc; push {r4, lr}; .cfi_def_cfa_offset 8\n"
                      ".cfi_offset lr, -4; movs r0, #0; it ne; blne leaf; it ne; popne {r4, pc}\n"
                      "it eq; bleq leaf; pop {r4, pc}; .cfi_endproc; .size main, . - main\n"
                      ".type leaf, %%function\nleaf: .cfi_startproc; it ne; bxne lr\n"
                      ".globl inside\ninside: bx lr; .cfi_endproc\n",
                      sets[i]));
        assert_frames(program, "inside+0", "inside, main, _start");
    }
}

/** See translate_some_thumb(). The exit is the first ARM code after a block that ends in an IT. */
static void arm_code_can_be_stopped_after_a_block_that_ends_inside_an_it(void **state)
{
    assert_runs_to_its_end(assembled(".thumb\nmain: adr r2, 1f + 1; b 2f\n"
                                     ".balign 4\n1: adr r2, 3f; movs r0, #0; it ne; bxne r0\n"
                                     "2: bx r2\n"
                                     ".arm\n.balign 4\n3: mov r7, #1; svc #0; udf #0\n"));
}

/** objdump lists one as "ADDRESS <...> MNEMONIC [rN, ]TARGET <...>". */
static void each_branch_goes_where_objdump_says(void **state)
{
    const char *program = CORPUS_DIR "/qsort-arm-clang-O2";
    struct image image;
    struct error error;
    assert_true(image_load(&image, program, &error));
    const char *listed = run_shell("arm-linux-gnueabihf-objdump -d --prefix-addresses %s | sed -nE "
                                   "'s/^(\\w+) <[^>]*> (b[a-z.]*\\s|cbn?z\\sr., )(\\w{8}) <.*/\\1 "
                                   "\\3/p' | awk 'NR %% 3 == 0'",
                                   program)
                             .out;
    size_t count = 0;
    for (char *end = (char *)listed; end[0] && end[1]; count++) {
        uint64_t pc = strtoull(end, &end, 16);
        assert_int_equal(module_instruction_at(image.modules, pc).target, strtoull(end, &end, 16));
    }
    assert_true(count > 1000);
    image_deinit(&image);
}

static void a_double_is_recovered_under_either_numbering_and_a_wrong_half_is_blamed(void **state)
{
    static const struct {
        const char *rules;
        int status;
    } tables[] = {
        {".cfi_offset 264, -8", 0},
        {".cfi_offset 80, -8; .cfi_offset 81, -4", 0},
        {".cfi_offset 264, -4", 1},
        {".cfi_offset 80, -12; .cfi_offset 81, -4", 1},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const char *program = assembled(formatted(
            ".cfi_sections .debug_frame\n.arm\nmain: .cfi_startproc\n"
            "vpush {d8}; .cfi_def_cfa_offset 8; %s\nmov r0, #0; vmov d8, r0, r0\n"
            "vpop {d8}; .cfi_def_cfa_offset 0; .cfi_restore 264; .cfi_restore 80; .cfi_restore 81\n"
            "bx lr; .cfi_endproc\n.size main, . - main\n",
            tables[i].rules));
        struct run run = run_truestack("run %s -u cfi --stop main --expect full", program);
        assert_status(run.outcome, tables[i].status);
        if (tables[i].status) {
            json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "main", NULL);
            assert_string_equal(string_at(finding, "blame"), "metadata");
            assert_contains(run.outcome.out, "d8");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cfi_and_libdw_are_exact_in_both_instruction_sets),
        cmocka_unit_test(both_signal_frames_are_linuxs_and_an_it_block_goes_on_after_them),
        cmocka_unit_test(a_call_or_a_return_whose_condition_fails_changes_no_frame),
        cmocka_unit_test(arm_code_can_be_stopped_after_a_block_that_ends_inside_an_it),
        cmocka_unit_test(each_branch_goes_where_objdump_says),
        cmocka_unit_test(a_double_is_recovered_under_either_numbering_and_a_wrong_half_is_blamed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
