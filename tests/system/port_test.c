/* The ladder of `truestack port`. */
#include "emulated/arch/arch.h"
#include "helpers/report.h"

static void the_reference_climbs_every_rung_on_every_architecture(void **state)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct outcome outcome = run_shell(TRUESTACK " port -u cfi --arch %s", (*arch)->name);
        assert_status(outcome, 0);
        assert_lacks(outcome.out, "FAIL");
        assert_lacks(outcome.out, "win64");
        assert_contains(outcome.out, "No rung fails");
    }
}

static void only_an_unwinder_that_reads_windows_tables_gets_their_rungs(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " port -u win64 --arch x86_64");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "win64: tail jumps");
    assert_status(run_shell(TRUESTACK " port -u broken:win64-ignores-chain --arch x86_64 "
                                      "--without win64"),
                  0);
    outcome = run_shell(TRUESTACK " port -u broken:win64-ignores-chain --arch x86_64");
    assert_status(outcome, 1);
    assert_contains(outcome.out, ", win64: chained entries.\n");
}

static const char *plugin_that_ends_at_once(const char *ending)
{
    const char *source = scratch_write(
        "idle.c",
        formatted("#include <truestack.h>\n"
                  "static enum truestack_ending walk(void *state, struct truestack_walk *walk) {\n"
                  "    walk->report(walk, &(struct truestack_frame){sizeof(struct truestack_frame),"
                  " .pc = walk->pc});\n"
                  "    return %s;\n}\n"
                  "const struct truestack_unwinder *truestack_describe(const char *options) {\n"
                  "    static const struct truestack_unwinder it = {sizeof it, .api_version = "
                  "TRUESTACK_API_VERSION, .name = \"idle\","
                  " .walk = walk};\n"
                  "    return &it;\n}\n",
                  ending));
    const char *plugin = scratch_path("idle.so");
    assert_status(run_shell("cc -shared -fPIC -I include %s -o %s", source, plugin), 0);
    return plugin;
}

static void only_a_reader_of_sframe_or_ehabi_gets_a_rung_for_its_encodings(void **state)
{
    static const char *const ports[][2] = {{"sframe --arch x86_64", "SFrame's encodings"},
                                           {"sframe --arch aarch64", "SFrame's encodings"},
                                           {"ehabi --arch arm", "EHABI's encodings"}};
    for (size_t i = 0; i < COUNT_OF(ports); i++) {
        struct outcome outcome =
            run_shell(TRUESTACK " port -u %s | grep -F encodings", ports[i][0]);
        assert_contains(outcome.out, ports[i][1]);
        assert_contains(outcome.out, "100.0%  pass");
    }
    assert_lacks(run_shell(TRUESTACK " port -u cfi --arch arm").out, "encodings");
}

static void a_walker_that_stops_after_one_frame_fails_the_first_rung(void **state)
{
    static const char *const endings[] = {"TRUESTACK_GAVE_UP", "TRUESTACK_COMPLETE"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct outcome outcome =
            run_shell(TRUESTACK " port -u %s --arch aarch64", plugin_that_ends_at_once(endings[i]));
        assert_status(outcome, 1);
        assert_contains(outcome.out, " 0.0%  FAIL\n  2  ");
        assert_contains(outcome.out, "Fix first: rung 1, leaf frames");
        assert_lacks(outcome.out, "pass");
    }
}

static void the_first_thing_to_fix_is_on_the_rung_of_the_defect(void **state)
{
    static const char *const cases[][3] = {
        {"broken:no-plus-8", "sparcv9", "leaf frames"},
        {"broken:swaps-registers", "x86_64", "function bodies"},
        {"broken:no-minus-1", "x86_64", "tail calls and last calls"},
        {"broken:signal-minus-1", "x86_64", "signals"},
        {"broken:keeps-signature", "aarch64", "the architecture's traps"},
        {"broken:invents-caller", "riscv64", "missing tables"},
    };
    const char *path = scratch_path("next.yaml");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *options = formatted("-u %s --arch %s", cases[i][0], cases[i][1]);
        struct outcome outcome = run_shell(TRUESTACK " port %s --out %s", options, path);
        assert_status(outcome, 1);
        assert_contains(outcome.out, formatted(", %s.\n", cases[i][2]));
        assert_contains(outcome.out, read_whole_file(path, NULL));
        assert_status(run_shell(TRUESTACK " run %s %s", path, options), 1);
        assert_status(run_shell(TRUESTACK " run %s", path), 0);
    }
}

static void a_tag_may_leave_out_a_part_of_a_rung_but_not_all_of_it(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " port -u cfi --arch x86_64 --without alloca");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "left out by tag");
    outcome = run_shell(TRUESTACK " port -u cfi --arch x86_64 --without signal --without damage");
    assert_status(outcome, 2);
    assert_contains(outcome.out, "NOT TRIED");
    assert_contains(outcome.err, "no caller was judged on rung 7, 9.");
}

static void an_architecture_that_it_does_not_declare_is_refused(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " port -u example --arch sparcv9");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "add it to its `arches`");
    assert_status(run_shell(TRUESTACK " port -u cfi"), 2);
    assert_status(run_shell(TRUESTACK " port --arch x86_64"), 2);
}

static void a_rung_that_cannot_be_tried_says_why(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " port -u hotspot:java --arch x86_64");
    assert_status(outcome, 2);
    assert_contains(outcome.out, "(unsupported: it hides native frames");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_climbs_every_rung_on_every_architecture),
        cmocka_unit_test(only_an_unwinder_that_reads_windows_tables_gets_their_rungs),
        cmocka_unit_test(only_a_reader_of_sframe_or_ehabi_gets_a_rung_for_its_encodings),
        cmocka_unit_test(a_walker_that_stops_after_one_frame_fails_the_first_rung),
        cmocka_unit_test(the_first_thing_to_fix_is_on_the_rung_of_the_defect),
        cmocka_unit_test(a_tag_may_leave_out_a_part_of_a_rung_but_not_all_of_it),
        cmocka_unit_test(an_architecture_that_it_does_not_declare_is_refused),
        cmocka_unit_test(a_rung_that_cannot_be_tried_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
