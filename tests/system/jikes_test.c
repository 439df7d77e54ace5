/* The model of Jikes RVM has its layouts, the reference walks it, and each defect is caught. */
#include "harness/run/loaded_scenario.h"
#include "helpers/fuzzing.h"
#include "helpers/generated.h"
#include "helpers/managed.h"
#include "helpers/report.h"

#include <string.h>

#define FOLDER "scenarios/jikes"
#define INTACT                                                                                     \
    FOLDER "/b*.yaml " FOLDER "/in*.yaml " FOLDER "/trap.yaml " FOLDER "/recursion.yaml " FOLDER   \
           "/sentinel.yaml"

static void the_reference_is_the_default_and_passes_every_scenario(void **state)
{
    assert_reference_passes("jikes", "x86_64");
}

static void it_is_exact_at_calls_and_wherever_a_method_has_a_map(void **state)
{
    assert_exact_where_tables_say(INTACT);
}

static void each_defect_is_caught(void **state)
{
    static const struct caught_defect defects[] = {
        {"no-more-frames", "inlined", "x86_64", "logical frame missing", "cut_short"},
        {"asserts-on-trap", "trap", "x86_64", "died", "crash"},
        {"trusts-field", "baseline", "x86_64", "identity changed", "wrong"},
        {"wide-id", "trap", "x86_64", "stopped early", "gave_up"},
        {"shows-invisible", "invisible", "x86_64", "frame invented", "wrong"},
        {"child-bci", "inlined", "x86_64", "wrong bci", "wrong"},
        {"next-bytecode", "baseline", "x86_64", "wrong bci", "wrong"},
        {"first-slot", "baseline", "x86_64", "wrong local", "wrong"},
        {"identity-is-sp", "baseline", "x86_64", "identity changed", "wrong"},
        {"omits-one-more", "bridge", "x86_64", "wrong omitted count", "wrong"},
    };
    assert_defects_are_caught("jikes", defects, COUNT_OF(defects));
}

static void a_limit_with_the_right_count_is_honest(void **state)
{
    struct run run = run_truestack("run " FOLDER "/bridge.yaml -u jikes:limit=2 --expect honest");
    assert_status(run.outcome, 0);
    assert_true(verdict_count(case_of(run, NULL, NULL, NULL), "gave_up") > 0);
}

static void a_shapes_tag_leaves_out_the_stops_under_it(void **state)
{
    struct run run =
        run_truestack("run " FOLDER "/trap.yaml -u broken:jikes-wide-id --without jikes.trap");
    assert_status(run.outcome, 0);
    assert_true(number_at(case_of(run, NULL, NULL, NULL), "left_out") > 0);
}

static void frames_have_the_offsets_of_the_original(void **state)
{
    static const struct {
        const char *frame;
        const char *meaning;
        int64_t offset;
    } layout[] = {
        {"#7 main", "return address", 8},     {"#7 main", "method_id", -8},
        {"#7 main", "saved rbx", -24},        {"#7 main", "local 0", -32},
        {"#6 sort", "saved rbx", -24},        {"#6 sort", "saved rbp", -32},
        {"#3 callback", "return address", 8}, {"#3 callback", "saved rbx", -24},
        {"#3 callback", "saved rbp", -32},    {"#3 callback", "saved r15", -64},
        {"#3 callback", "local 0", -72},      {"#3 callback", "local 1", -80},
    };
    const char *map =
        run_shell(TRUESTACK " show " FOLDER "/bridge.yaml --stop clock --format slots").out;
    for (size_t i = 0; i < COUNT_OF(layout); i++)
        assert_int_equal(
            slot_address(map, formatted("%s: %s", layout[i].frame, layout[i].meaning)) -
                slot_address(map, formatted("%s: link", layout[i].frame)),
            layout[i].offset);

    assert_int_equal(slot_word(map, "#3 callback: link"), slot_address(map, "#6 sort: link"));
    assert_int_equal(slot_word(map, "#8 to_main: link"), (uint64_t)-2);
    assert_int_equal(slot_word(map, "#8 to_main: method_id"), (uint64_t)-1);
}

static void assert_tables_hold(const char *name, const void *bytes, size_t size)
{
    struct scenario scenario;
    struct loaded_scenario loaded;
    struct error error;
    assert_true(scenario_read(&scenario, formatted(SOURCE_DIR "/" FOLDER "/%s", name), &error));
    assert_true(loaded_scenario_init(&loaded, &scenario, arch_by_name("x86_64"),
                                     settings_for("jikes"), &error));
    const struct section *data = module_section(&loaded.image.modules[1], ".data");
    assert_non_null(memmem(data->bytes, data->size, bytes, size));
    loaded_scenario_deinit(&loaded);
    scenario_deinit(&scenario);
}

static void tables_have_the_encodings_of_the_original(void **state)
{
    // Method 0 inlines 1 at 7 and 2 at 4. Method 2, whose entry is at 5, inlines 3 at 10 and 4
    // at 7.
    static const int32_t encoding[] = {-1, 0, 0 - 2, 7, 1, 4, 2, 5 - 7, 10, 3, 7, 4};
    assert_tables_hold("inlined.yaml", encoding, sizeof encoding);
    // Bytecode 300 is at 63, and needs the long form. 3 bytecodes and 10 bytes on, one byte does.
    static const uint8_t map[] = {255, 300 >> 8, 300 & 0xff, 0, 63, 3 << 5 | 10};
    assert_tables_hold("baseline.yaml", map, sizeof map);
}

static void fuzzing_finds_nothing_in_the_reference(void **state)
{
    struct fuzzing fuzzing = run_fuzz("-u jikes --runs 300 -j 1");
    assert_status(fuzzing.outcome, 0);
}

static void fuzzing_reduces_a_defect_to_the_frame_that_shows_it(void **state)
{
    struct fuzzing fuzzing = run_fuzz("-u broken:jikes-child-bci --runs 300 --max-findings 1 -j 1");
    assert_short_and_replayable(fuzzing, "broken:jikes-child-bci");
    const char *yaml = run_shell("cat %s/*.yaml", fuzzing.folder).out;
    assert_contains(yaml, "frame: jikes.opt");
    assert_contains(yaml, "inlined: [{}]");
    assert_lacks(yaml, "locals");
}

static void reducing_looks_past_first_stops_whose_frames_are_all_hidden(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " reduce " FOLDER "/sentinel.yaml "
                                                 "-u broken:jikes-identity-is-sp --out %s",
                                       scratch_path("short.yaml"));
    assert_status(outcome, 0);
    assert_contains(read_whole_file(scratch_path("short.yaml"), NULL), "frame: jikes.baseline");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_is_the_default_and_passes_every_scenario),
        cmocka_unit_test(it_is_exact_at_calls_and_wherever_a_method_has_a_map),
        cmocka_unit_test(each_defect_is_caught),
        cmocka_unit_test(a_limit_with_the_right_count_is_honest),
        cmocka_unit_test(a_shapes_tag_leaves_out_the_stops_under_it),
        cmocka_unit_test(frames_have_the_offsets_of_the_original),
        cmocka_unit_test(tables_have_the_encodings_of_the_original),
        cmocka_unit_test(fuzzing_finds_nothing_in_the_reference),
        cmocka_unit_test(fuzzing_reduces_a_defect_to_the_frame_that_shows_it),
        cmocka_unit_test(reducing_looks_past_first_stops_whose_frames_are_all_hidden),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
