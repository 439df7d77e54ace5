/* The model of Jikes RVM has its layouts, the reference walks it, and each defect is caught. */
#include "harness/run/subject.h"
#include "helpers/fuzzing.h"
#include "helpers/generated.h"
#include "helpers/report.h"

#include <stdlib.h>
#include <string.h>

#define FOLDER "scenarios/jikes"
#define INTACT                                                                                     \
    FOLDER "/b*.yaml " FOLDER "/in*.yaml " FOLDER "/trap.yaml " FOLDER "/recursion.yaml " FOLDER   \
           "/sentinel.yaml"

static void the_reference_is_the_default_and_passes_every_scenario(void **state)
{
    struct run run = run_truestack("run " FOLDER);
    json_t *cases = json_object_get(run.json, "cases");
    assert_true(json_array_size(cases) >= 6);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        assert_string_equal(string_at(json_array_get(cases, i), "unwinder"), "jikes");
        assert_string_equal(string_at(json_array_get(cases, i), "status"), "pass");
    }
}

static void the_reference_is_exact_at_every_call(void **state)
{
    assert_status(run_truestack("run " INTACT " --stop calls --expect exact").outcome, 0);
}

static void between_calls_it_gives_up_only_where_an_optimised_method_has_no_map(void **state)
{
    json_t *cases = json_object_get(run_truestack("run " INTACT " --expect exact").json, "cases");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *findings = json_object_get(json_array_get(cases, i), "findings");
        for (size_t j = 0; j < json_array_size(findings); j++, count++) {
            assert_string_equal(string_at(json_array_get(findings, j), "verdict"), "gave_up");
            assert_string_equal(string_at(json_array_get(findings, j), "blame"), "missing");
        }
    }
    assert_true(count > 0);
}

static void each_defect_is_caught(void **state)
{
    static const char *const defects[][4] = {
        {"no-more-frames", "inlined", "logical frame missing", "cut_short"},
        {"asserts-on-trap", "trap", "died", "crash"},
        {"trusts-field", "baseline", "identity changed", "wrong"},
        {"wide-id", "trap", "stopped early", "gave_up"},
        {"shows-invisible", "invisible", "frame invented", "wrong"},
        {"child-bci", "inlined", "wrong bci", "wrong"},
        {"next-bytecode", "baseline", "wrong bci", "wrong"},
        {"first-slot", "baseline", "wrong local", "wrong"},
        {"identity-is-sp", "baseline", "identity changed", "wrong"},
        {"omits-one-more", "bridge", "wrong omitted count", "wrong"},
    };
    for (size_t i = 0; i < COUNT_OF(defects); i++) {
        struct run run = run_truestack("run " FOLDER "/%s.yaml -u broken:jikes-%s", defects[i][1],
                                       defects[i][0]);
        json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), NULL, defects[i][2]);
        assert_status(run.outcome, 1);
        assert_string_equal(string_at(finding, "verdict"), defects[i][3]);
        assert_string_equal(string_at(finding, "blame"), "unwinder");
    }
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

/** The address of the word that the slot map describes so, and that word. */
static int64_t slot(const char *map, const char *meaning, uint64_t *word)
{
    enum {
        LABEL_COLUMN = 40
    };
    assert_contains(map, meaning);
    char *rest = NULL;
    int64_t address = strtoll(strstr(map, meaning) - LABEL_COLUMN, &rest, 16);
    *word = strtoull(rest + 1, NULL, 16);
    return address;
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
    uint64_t word = 0;
    for (size_t i = 0; i < COUNT_OF(layout); i++)
        assert_int_equal(slot(map, formatted("%s: %s", layout[i].frame, layout[i].meaning), &word) -
                             slot(map, formatted("%s: link", layout[i].frame), &word),
                         layout[i].offset);

    int64_t stub = slot(map, "#6 sort: link", &word);
    slot(map, "#3 callback: link", &word);
    assert_int_equal(word, stub);
    slot(map, "#8 to_main: link", &word);
    assert_int_equal(word, (uint64_t)-2);
    slot(map, "#8 to_main: method_id", &word);
    assert_int_equal(word, (uint64_t)-1);
}

static void assert_tables_hold(const char *name, const void *bytes, size_t size)
{
    struct scenario scenario;
    struct subject subject;
    struct error error;
    assert_true(scenario_read(&scenario, formatted(SOURCE_DIR "/" FOLDER "/%s", name), &error));
    assert_true(
        subject_init(&subject, &scenario, arch_by_name("x86_64"), settings_for("jikes"), &error));
    const struct section *data = module_section(&subject.image.modules[1], ".data");
    assert_non_null(memmem(data->bytes, data->size, bytes, size));
    subject_deinit(&subject);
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
        cmocka_unit_test(the_reference_is_exact_at_every_call),
        cmocka_unit_test(between_calls_it_gives_up_only_where_an_optimised_method_has_no_map),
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
