/* Tables are not blamed for what the ABI allows, nor for another function's rules. */
#include "helpers/cross.h"
#include "helpers/probe.h"

static struct run run_riscv(const char *options)
{
    return run_truestack("run '%s' -u cfi",
                         cross_build(&cross_targets[3], "float_saves.S",
                                     formatted("-static %s", options), "float-saves"));
}

static void assert_rule_is_blamed(struct run run)
{
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "inner", "wrong register");
    assert_string_equal(string_at(finding, "blame"), "metadata");
}

static void lp64f_preserves_the_low_half_of_a_float_register(void **state)
{
    assert_status(run_riscv("-mabi=lp64f -DSLOT=-16").outcome, 0);
    assert_rule_is_blamed(run_riscv("-mabi=lp64f -DSLOT=-24"));
    assert_rule_is_blamed(run_riscv("-mabi=lp64d -DSLOT=-16"));
}

static void lp64_preserves_no_float_register(void **state)
{
    assert_status(run_riscv("-mabi=lp64 -DSLOT=-16 -DSILENT").outcome, 0);
    assert_rule_is_blamed(run_riscv("-mabi=lp64f -DSLOT=-16 -DSILENT"));
}

static struct run run_handler(const char *options)
{
    return run_truestack(
        "run '%s' -u cfi --stop handler+0",
        cross_build(&cross_targets[0], "adjacent_restorer.S", options, "restorer"));
}

static void a_trampoline_with_no_entry_is_not_held_to_its_neighbours(void **state)
{
    struct run run = run_handler("-static");
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "restorer", NULL);
    assert_string_equal(string_at(finding, "blame"), "missing");
}

static void a_trampolines_entry_that_begins_too_late_is_blamed_for_that(void **state)
{
    assert_contains(run_handler("-static -DWITH_FDE").outcome.out,
                    "blame: the program's tables. Its entry begins at the return address");
}

/** libgcc shows no sp, so its answer first differs at a later step, whose table is right. */
static void assert_table_is_blamed_at(const char *main, const char *stop, const char *instruction)
{
    struct run run = run_text(
        formatted("arch: aarch64\nfunctions: {main: %s}\nstop: %s\n", main, stop), "-u libgcc");
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "main", NULL);
    assert_string_equal(string_at(finding, "blame"), "metadata");
    assert_contains(string_at(finding, "explanation"), instruction);
}

static void a_wrong_table_is_blamed_though_recursion_gives_it_the_right_pc(void **state)
{
    assert_table_is_blamed_at("{recurse: 3, unwind_info: body}", "main+0@4", "-> main+0x0 ");
}

static void a_wrong_sp_is_blamed_though_only_the_root_is_left_to_use_it(void **state)
{
    assert_table_is_blamed_at("{unwind_info: {bytes: 10 1f 04 92 1f 30 06}}", "main+0",
                              "-> main+0x0 ");
}

/** The code is `mov v0.16b, v8.16b; fmov d8, #1.0; mov v8.16b, v0.16b; ret`. */
static void a_register_held_where_the_trampolines_table_does_not_reach_may_be_lost(void **state)
{
    const char *path = scratch_write(
        "held.yaml", "arch: aarch64\n"
                     "functions:\n"
                     "  main: {bytes: 00 1d a8 4e 08 10 6e 1e 08 1c a0 4e c0 03 5f d6,\n"
                     "         unwind_info: {bytes: 41 09 48 40 42 06 48}}\n"
                     "  handler: {}\n"
                     "signal: {at: main+8, handler: handler}\n"
                     "stop: handler+0\n"
                     "expect: full\n");
    struct run run = run_truestack("run '%s' -u cfi", path);
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), NULL, "register lost");
    assert_string_equal(string_at(finding, "blame"), "missing");
}

static void a_cold_parts_wrong_sp_is_not_taken_for_that_of_a_tail_call(void **state)
{
    const char *path = scratch_write(
        "cold.yaml", "arch: aarch64\n"
                     "functions:\n"
                     "  main: {frame: sp, calls: leaf}\n"
                     "  leaf: {frame: leaf, cold: true, sp_rule: saved, unwind_info: body}\n"
                     "stop: leaf.cold+0\n");
    struct run run = run_truestack("run '%s' -u cfi", path);
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "leaf.cold", "wrong sp");
    assert_string_equal(string_at(finding, "blame"), "metadata");
}

/** `last` begins at the return address of its own call, with the same sp. */
static void a_walk_that_a_table_put_one_frame_ahead_is_not_blamed_further_out(void **state)
{
    const char *path = scratch_write("ahead.yaml", "arch: arm\n"
                                                   "functions:\n"
                                                   "  main: {noreturn_call: last}\n"
                                                   "  last: {}\n"
                                                   "  handler: {calls: weak}\n"
                                                   "  weak: {unwind_info: body}\n"
                                                   "signal: {at: last@1, handler: handler}\n"
                                                   "stop: weak+0\n");
    json_t *result = case_of(run_truestack("run '%s' -u cfi", path), NULL, NULL, NULL);
    assert_int_equal(json_array_size(json_object_get(result, "findings")), 1);
    assert_string_equal(string_at(finding_of(result, "weak", "caller skipped"), "blame"),
                        "metadata");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lp64f_preserves_the_low_half_of_a_float_register),
        cmocka_unit_test(lp64_preserves_no_float_register),
        cmocka_unit_test(a_trampoline_with_no_entry_is_not_held_to_its_neighbours),
        cmocka_unit_test(a_trampolines_entry_that_begins_too_late_is_blamed_for_that),
        cmocka_unit_test(a_wrong_table_is_blamed_though_recursion_gives_it_the_right_pc),
        cmocka_unit_test(a_wrong_sp_is_blamed_though_only_the_root_is_left_to_use_it),
        cmocka_unit_test(a_register_held_where_the_trampolines_table_does_not_reach_may_be_lost),
        cmocka_unit_test(a_cold_parts_wrong_sp_is_not_taken_for_that_of_a_tail_call),
        cmocka_unit_test(a_walk_that_a_table_put_one_frame_ahead_is_not_blamed_further_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
