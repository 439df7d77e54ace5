#include "helpers/test.h"

#define SHORT_RUN TRUESTACK " run %s --arch x86_64 -u %s"

static const char *with_dialect(const char *words)
{
    return scratch_write("dialect.yaml", formatted("functions:\n"
                                                   "  main: {saves: 1, calls: f}\n"
                                                   "  f: {frame: sp, saves: 2, dialect: [%s]}\n",
                                                   words));
}

static void words_that_exclude_each_other_are_refused(void **state)
{
    struct outcome outcome = run_shell(SHORT_RUN, with_dialect("udata4, nop, sdata8"), "cfi");
    assert_status(outcome, 2);
    assert_contains(formatted("%s%s", outcome.out, outcome.err),
                    "the dialect of 'f' cannot have both 'udata4' and 'sdata8'");
}

static void a_function_cannot_choose_the_index(void **state)
{
    assert_status(run_shell(SHORT_RUN, with_dialect("no_index"), "cfi"), 2);
}

static void a_functions_word_replaces_its_modules_rival(void **state)
{
    const char *path = scratch_write("rival.yaml", "modules: {program: {dialect: udata4}}\n"
                                                   "functions:\n"
                                                   "  main: {calls: f}\n"
                                                   "  f: {dialect: sleb128}\n");
    struct outcome outcome = run_shell(SHORT_RUN, path, "libunwind");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "f+0x");
    assert_status(run_shell(SHORT_RUN, path, "cfi"), 0);
}

static void a_rare_word_can_be_declined_by_three_tags(void **state)
{
    const char *path = with_dialect("sleb128");
    assert_status(run_shell(SHORT_RUN " --without nop", path, "libunwind"), 1);
    assert_status(run_shell(SHORT_RUN " --without sleb128", path, "libunwind"), 0);
    assert_status(run_shell(SHORT_RUN " --without rare_dialect", path, "libunwind"), 0);
    assert_status(run_shell(SHORT_RUN " --without dialect", path, "libunwind"), 0);
}

static void a_rare_form_that_is_written_by_hand_can_be_declined_too(void **state)
{
    const char *path = "truestack::dialects/pointer-bases.yaml";
    assert_lacks(run_shell(SHORT_RUN, path, "cfi").out, "left out");
    assert_contains(run_shell(SHORT_RUN " --without rare_dialect", path, "cfi").out,
                    "left out by [rare_dialect]");
    assert_contains(run_shell(SHORT_RUN " --without dialect", path, "cfi").out,
                    "left out by [dialect]");
}

static void debug_frame_is_left_out_only_where_it_is_not_read(void **state)
{
    const char *path = with_dialect("length_64");
    assert_contains(run_shell(SHORT_RUN, path, "libunwind").out, "left out by [debug_frame]");
    assert_lacks(run_shell(SHORT_RUN, path, "libdw").out, "left out");
}

static void a_return_into_a_leaf_is_no_loop_however_its_link_register_is_kept(void **state)
{
    static const char *const words[] = {"same_value", "own_register"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *text =
            formatted("arch: aarch64\nstop: main.body\nfunctions:\n  main: {size: 16}\n"
                      "  leaf: {frame: leaf, saves: 1, dialect: %s}\n"
                      "damage: {set: main.return_address, to: leaf+20}\n",
                      words[i]);
        struct outcome shown =
            run_shell(TRUESTACK " show %s -u cfi", scratch_write("leaf.yaml", text));
        assert_contains(shown.out, "round in a circle");
        assert_lacks(shown.out, "#3 ");
    }
}

static void reduction_keeps_only_the_word_that_matters(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " reduce %s --arch x86_64 -u libunwind",
                                       with_dialect("op_stack, nested_states, lsda, sleb128"));
    assert_status(outcome, 0);
    assert_contains(outcome.out, "dialect: sleb128}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_that_exclude_each_other_are_refused),
        cmocka_unit_test(a_function_cannot_choose_the_index),
        cmocka_unit_test(a_functions_word_replaces_its_modules_rival),
        cmocka_unit_test(a_rare_word_can_be_declined_by_three_tags),
        cmocka_unit_test(a_rare_form_that_is_written_by_hand_can_be_declined_too),
        cmocka_unit_test(debug_frame_is_left_out_only_where_it_is_not_read),
        cmocka_unit_test(a_return_into_a_leaf_is_no_loop_however_its_link_register_is_kept),
        cmocka_unit_test(reduction_keeps_only_the_word_that_matters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
