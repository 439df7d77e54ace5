/* The model of Maxine has its layouts, the reference walks it, and each defect is caught. */
#include "helpers/fuzzing.h"
#include "helpers/managed.h"
#include "helpers/report.h"

#include <stdlib.h>
#include <string.h>

#define FOLDER "scenarios/maxine/"

static const char *show(const char *scenario, const char *arch, const char *rest)
{
    struct outcome outcome =
        run_shell(TRUESTACK " show " FOLDER "%s.yaml --arch %s %s", scenario, arch, rest);
    assert_status(outcome, 0);
    return outcome.out;
}

static void the_reference_is_the_default_and_passes_every_scenario(void **state)
{
    assert_reference_passes("maxine", "x86_64");
    assert_reference_passes("maxine", "aarch64");
    assert_reference_passes("maxine", "sparcv9");
}

static void it_gives_up_only_between_the_calls_of_optimised_code(void **state)
{
    assert_exact_where_tables_say(FOLDER "adapters.yaml " FOLDER "anchors.yaml " FOLDER
                                         "optimised.yaml " FOLDER "recursion.yaml");
}

static void each_defect_is_caught(void **state)
{
    static const struct caught_defect defects[] = {
        {"omits-one-more", "baseline", "x86_64", "wrong omitted count", "wrong"},
        {"omits-none", "baseline", "x86_64", "wrong omitted count", "wrong"},
        {"marks-full-stack", "baseline", "x86_64", "wrong omitted count", "wrong"},
        {"no-marker", "baseline", "x86_64", "stopped early", "cut_short"},
        {"ignores-lr", "anchors", "aarch64", "stopped early", "gave_up"},
        {"identity-is-sp", "optimised", "x86_64", "identity changed", "wrong"},
        {"orders-anchors", "other-stack", "x86_64", "stopped early", "cut_short"},
        {"size-in-epilogue", "optimised", "x86_64", "identity changed", "wrong"},
        {"adapter-fp", "adapters", "x86_64", "wrong local", "wrong"},
        {"pops-arguments", "baseline", "x86_64", "wrong sp", "wrong"},
        {"no-bias", "optimised", "sparcv9", "wrong local", "wrong"},
    };
    assert_defects_are_caught("maxine", defects, COUNT_OF(defects));
}

static void a_truncated_stack_says_how_many_frames_it_lacks_or_which_error_ended_it(void **state)
{
    // leaf, an adapter, cold, an adapter, hot, an adapter, main and the entry.
    assert_contains(show("adapters", "x86_64", "--stop leaf+8 -u maxine:limit=1"),
                    "<truncated: omitted 7 frames>");
    assert_contains(show("adapters", "x86_64", "--stop leaf+8 -u maxine:limit=0"),
                    "<truncated: omitted 8 frames>");
    assert_lacks(show("adapters", "x86_64", "--stop leaf+8 -u maxine:limit=8"), "<truncated");
    assert_contains(show("fp-withheld", "x86_64", "--stop leaf.body -u maxine"),
                    "<error: a frame's code or frame pointer is unknown>");
    struct run run = run_truestack("run " FOLDER "recursion.yaml -u maxine:limit=3");
    assert_status(run.outcome, 0);
    assert_true(verdict_count(case_of(run, NULL, NULL, NULL), "gave_up") > 0);
}

static void show_gives_the_error_even_where_damage_excuses_it(void **state)
{
    const char *text = show("anchor-cycle", "x86_64", "--stop repaint.body -u maxine");
    assert_contains(text, "which the damage excuses");
    assert_contains(text, "It gave up: <error: the anchors lead round in a circle>.");
}

static void a_method_cannot_have_the_name_of_a_table(void **state)
{
    const char *scenario = scratch_write(
        "clash.yaml", "functions: {main: {calls: codeTable}, codeTable: {frame: maxine.baseline}}");
    struct outcome outcome = run_shell(TRUESTACK " run %s --arch x86_64", scenario);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "clash.yaml:1:39: error: maxine has a symbol 'codeTable'");
}

static void a_baseline_entry_that_names_no_unwinder_is_required_of_the_reference(void **state)
{
    const char *baseline = scratch_write(
        "known.yaml", "format: 1\n"
                      "known: [{scenario: 'truestack::maxine/baseline.yaml', in: tidy}]\n");
    struct run run =
        run_truestack("run " FOLDER "baseline.yaml --arch x86_64 --baseline %s", baseline);
    assert_string_equal(string_at(case_of(run, NULL, NULL, "maxine"), "status"), "xpass");
}

static void with_no_unwinder_named_an_empty_run_does_not_blame_cfi(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " run " FOLDER "baseline.yaml --arch riscv64");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "the reference unwinder ran no case: the scenario is for other");
}

/** The execution says where these words are. F is each frame's size, without its return address. */
static void frames_have_the_offsets_of_the_original(void **state)
{
    static const struct {
        const char *arch;
        const char *label;
        const char *origin;
        int64_t offset;
    } layout[] = {
        {"x86_64", "#0 leaf: return address", "sp for #0", 8},
        {"x86_64", "sp for #1", "sp for #0", 8 + 8},
        {"x86_64", "#1 baseline2opt_leaf: return address", "sp for #1", 24},
        {"x86_64", "#1 baseline2opt_leaf: caller_fp", "sp for #1", 24 - 16},
        {"x86_64", "#2 cold: caller_fp", "#2 cold: return address", -8},
        {"x86_64", "#2 cold: local 1, right", "#2 cold: return address", 8},
        {"x86_64", "#2 cold: local 0, left", "#2 cold: return address", 8 + 16},
        // Once the two arguments are popped, it is at sp + 8.
        {"x86_64", "#3 opt2baseline_cold: return address", "sp for #3", 2 * 16 + 8},
        {"aarch64", "#0 leaf: return address", "sp for #0", 16},
        {"aarch64", "sp for #1", "sp for #0", 16 + 16},
        {"aarch64", "#1 baseline2opt_leaf: return address", "sp for #1", 32},
        {"aarch64", "#1 baseline2opt_leaf: saved x29", "sp for #1", 32 - 16},
        {"aarch64", "sp for #4", "sp for #3", 2 * 16 + 16},
    };
    const char *maps[] = {show("adapters", "x86_64", "--stop leaf.body --format slots"),
                          show("adapters", "aarch64", "--stop leaf.body --format slots")};
    for (size_t i = 0; i < COUNT_OF(layout); i++) {
        const char *map = maps[*layout[i].arch == 'a'];
        assert_int_equal(slot_address(map, layout[i].label) - slot_address(map, layout[i].origin),
                         layout[i].offset);
    }
    // cold has F = 40 and one other local, so R = 24.
    uint64_t rbp = slot_word(maps[0], "#1 baseline2opt_leaf: caller_fp");
    assert_int_equal(slot_address(maps[0], "#2 cold: return address"), rbp + 24);
    assert_int_equal(slot_address(maps[0], "#2 cold: local 2, sum"), rbp - 16);
    assert_contains(show("adapters", "x86_64", "--stop leaf.body --format inspector"),
                    formatted("slot base 0x%lx, frame size 40,", rbp));
}

static void anchors_alternate_and_name_the_frames_that_called_c(void **state)
{
    const char *map = show("anchors", "x86_64", "--stop clock@1 --format slots");
    uint64_t inner = slot_address(map, "to_clock: anchor_previous");
    assert_int_equal(slot_address(map, "to_clock: anchor_pc"), inner + 8);
    assert_int_equal(slot_address(map, "to_clock: anchor_sp"), inner + 16);
    assert_int_equal(slot_address(map, "to_clock: anchor_fp"), inner + 24);
    assert_int_equal(slot_word(map, "to_clock: anchor_pc"), slot_word(map, "#0 clock: return"));
    assert_int_equal(slot_word(map, "to_clock: anchor_sp"), slot_address(map, "sp for #1\n"));
    assert_int_equal(slot_word(map, "to_clock: anchor_previous"),
                     slot_address(map, "to_compare: anchor_previous"));
    assert_int_equal(slot_word(map, "to_compare: anchor_pc"), 0);
    assert_int_equal(slot_word(map, "to_compare: anchor_previous"),
                     slot_address(map, " sort: anchor_previous"));
    assert_int_equal(slot_word(map, "to_main: anchor_previous"), 0);
}

static void the_inspector_names_slots_and_variables_and_biases_offsets(void **state)
{
    // Three parameter slots and three others: F = 72 and R = 24.
    assert_contains(show("baseline", "x86_64", "--stop price.body --format inspector"),
                    "frame size 72, bias NONE\n"
                    "   FP+72     biased +0      bit 15       local 0 [filler]\n"
                    "   FP+64     biased -8      bit 14 ref   local 0 [parameter 0]: item\n"
                    "   FP+56     biased -16     bit 13       local 1 [filler]\n"
                    "   FP+48     biased -24     bit 12       local 1 [parameter 1]: cents\n"
                    "   FP+40     biased -32     bit 11       local 2 [filler]\n"
                    "   FP+32     biased -40     bit 10       local 2 [parameter 2]\n"
                    "   FP+24     biased -48     bit 9        return address\n"
                    "   FP+16     biased -56     bit 8        caller's FP\n"
                    "   FP+8      biased -64     bit 7        template slot 1\n"
                    "   FP+0      biased -72     bit 6        template slot 0\n"
                    "   FP-8      biased -80     bit 5        local 3 [filler]\n"
                    "   FP-16     biased -88     bit 4        local 3 [non-parameter 0]: total\n"
                    "   FP-24     biased -96     bit 3        local 4 [filler]\n"
                    "   FP-32     biased -104    bit 2        local 4 [non-parameter 1]\n"
                    "   FP-40     biased -112    bit 1        local 5 [filler]\n"
                    "   FP-48     biased -120    bit 0        local 5 [non-parameter 2]\n"
                    "#1 baseline Shop.main()V\n");
    assert_contains(show("optimised", "x86_64", "--stop leaf.body@2 --format inspector"),
                    "frame size 24, bias NONE\n"
                    "   FP+24     biased +0                   return address\n"
                    "   FP+16     biased -8      bit 2        slot 2: sum\n"
                    "   FP+8      biased -16     bit 1 ref    slot 1: cart\n"
                    "   FP+0      biased -24     bit 0        slot 0\n"
                    "#2 entry to_main\n");
}

/** The slot map comes from the execution, and a frame's %fp is its caller's sp register. */
static void on_sparc_a_biased_offset_leads_from_the_fp_register_to_the_local(void **state)
{
    static const char *const locals[] = {"item", "total"};
    const char *view = show("baseline", "sparcv9", "--stop price.body --format inspector");
    const char *slots = show("baseline", "sparcv9", "--stop price.body --format slots");
    assert_contains(view, "bias SPARC_V9");
    uint64_t fp = strtoull(strstr(strstr(view, "#1 "), ", sp ") + strlen(", sp "), NULL, 0);
    assert_true(fp % 2);
    for (size_t i = 0; i < COUNT_OF(locals); i++) {
        const char *line = strstr(view, formatted("]: %s\n", locals[i]));
        while (strncmp(line, "biased ", strlen("biased ")) != 0)
            line--;
        uint64_t address = fp + (uint64_t)strtoll(line + strlen("biased "), NULL, 10);
        const char *word = strstr(slots, formatted(" 0x%016lx: ", address));
        assert_non_null(word);
        assert_contains(formatted("%.*s", (int)strcspn(word, "\n"), word), locals[i]);
    }
}

static void the_inspector_has_one_frame_for_a_run_of_c_frames(void **state)
{
    assert_string_equal(show("anchors", "aarch64", "--stop clock@1 --format inspector | grep '^#'"),
                        "#0 native\n#1 native stub to_clock\n#2 opt compare\n#3 entry to_compare\n"
                        "#4 native\n#5 native stub sort\n#6 adapter BASELINE2OPT\n"
                        "#7 baseline main\n#8 entry to_main\n#9 native\n");
}

static void fuzzing_finds_nothing_in_the_reference(void **state)
{
    assert_status(run_fuzz("-u maxine --runs 200 -j 1").outcome, 0);
    assert_status(run_fuzz("-u maxine --mode stacks --runs 200 -j 1").outcome, 0);
}

static void fuzzing_finds_and_reduces_a_defect_in_an_adapter(void **state)
{
    struct fuzzing fuzzing =
        run_fuzz("-u broken:maxine-adapter-fp --arch x86_64 --runs 200 --max-findings 1 -j 1");
    assert_short_and_replayable(fuzzing, "broken:maxine-adapter-fp");
    assert_contains(run_shell("cat %s/*.yaml", fuzzing.folder).out, "frame: maxine.baseline");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_is_the_default_and_passes_every_scenario),
        cmocka_unit_test(it_gives_up_only_between_the_calls_of_optimised_code),
        cmocka_unit_test(each_defect_is_caught),
        cmocka_unit_test(a_truncated_stack_says_how_many_frames_it_lacks_or_which_error_ended_it),
        cmocka_unit_test(show_gives_the_error_even_where_damage_excuses_it),
        cmocka_unit_test(a_method_cannot_have_the_name_of_a_table),
        cmocka_unit_test(a_baseline_entry_that_names_no_unwinder_is_required_of_the_reference),
        cmocka_unit_test(with_no_unwinder_named_an_empty_run_does_not_blame_cfi),
        cmocka_unit_test(frames_have_the_offsets_of_the_original),
        cmocka_unit_test(anchors_alternate_and_name_the_frames_that_called_c),
        cmocka_unit_test(the_inspector_names_slots_and_variables_and_biases_offsets),
        cmocka_unit_test(on_sparc_a_biased_offset_leads_from_the_fp_register_to_the_local),
        cmocka_unit_test(the_inspector_has_one_frame_for_a_run_of_c_frames),
        cmocka_unit_test(fuzzing_finds_nothing_in_the_reference),
        cmocka_unit_test(fuzzing_finds_and_reduces_a_defect_in_an_adapter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
