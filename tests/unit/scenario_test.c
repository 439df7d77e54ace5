/* Scenarios that must be read. scenario_errors_test.c has those that must not. */
#include "helpers/test.h"

#include "harness/scenario/scenario.h"
#include "support/text.h"

#include <string.h>

static const char clean[] =
    "about: All keys.\n"
    "arch: [x86_64, aarch64]\n"
    "functions:\n"
    "  main: {frame: sp, size: 4096, saves: 3, calls: [leaf], tail_call: leaf}\n"
    "  leaf: {record: top, recurse: 2, unwind_info: body}\n"
    "stop: [calls]\n"
    "expect: honest\n"
    "known:\n"
    "  - {in: leaf, unwinder: [libdw], arch: [aarch64], verdict: cut_short,\n"
    "     diagnosis: pc off by 4, blame: metadata, why: A reason.}\n";

static struct scenario parse_bytes(const void *bytes, size_t size)
{
    struct scenario scenario;
    struct error error;
    if (!scenario_parse(&scenario, "dir/s.yaml", bytes, size, &error))
        fail_test("%s: %s", error.where, error.message);
    return scenario;
}

static struct scenario parse(const char *text)
{
    return parse_bytes(text, strlen(text));
}

static void assert_clean_functions(const struct program *program)
{
    assert_int_equal(program->function_count, 2);
    const struct function *first = &program->functions[0];
    assert_string_equal(first->name.text, "main");
    assert_int_equal(first->shape, SHAPE_SP);
    assert_int_equal(first->size, 4096);
    assert_int_equal(first->save_count, 3);
    assert_null(first->save_names);
    assert_int_equal(first->call_count, 1);
    assert_string_equal(first->calls[0].text, "leaf");
    assert_string_equal(first->tail_call.text, "leaf");
    const struct function *second = &program->functions[1];
    assert_int_equal(second->shape, SHAPE_FP);
    assert_int_equal(second->record, RECORD_TOP);
    assert_int_equal(second->recurse, 2);
    assert_int_equal(second->unwind_info, UNWIND_INFO_BODY);
}

static void assert_reads_as_clean(struct scenario scenario)
{
    assert_string_equal(scenario.about, "All keys.");
    assert_string_equal(scenario.arches[0]->name, "x86_64");
    assert_string_equal(scenario.arches[1]->name, "aarch64");
    assert_null(scenario.arches[2]);
    assert_clean_functions(&scenario.program);
    assert_int_equal(scenario.stop_count, 1);
    assert_int_equal(scenario.stops[0].kind, STOP_CALLS);
    assert_int_equal(scenario.level, LEVEL_HONEST);
    assert_int_equal(scenario.known_count, 1);
    const struct known *known = scenario.known;
    assert_string_equal(known->function, "leaf");
    assert_int_equal(known->unwinder_count, 1);
    assert_string_equal(known->unwinders[0].text, "libdw");
    assert_string_equal(known->arches[0]->name, "aarch64");
    assert_int_equal(known->verdict, VERDICT_CUT_SHORT);
    assert_int_equal(known->diagnosis, DIAGNOSIS_PC_OFF);
    assert_int_equal(known->distance, 4);
    assert_int_equal(known->blame, BLAME_METADATA);
    assert_string_equal(known->why, "A reason.");
    scenario_deinit(&scenario);
}

static void every_key_reaches_its_field(void **state)
{
    assert_reads_as_clean(parse(clean));
}

static void a_byte_order_mark_and_crlf_make_no_difference(void **state)
{
    struct text text = {0};
    text_add(&text, "\xef\xbb\xbf");
    for (const char *letter = clean; *letter; letter++)
        text_add(&text, "%s%c", *letter == '\n' ? "\r" : "", *letter);
    assert_reads_as_clean(parse(text.bytes));
    text_deinit(&text);
}

static void utf16_reads_like_utf8(void **state)
{
    uint16_t units[sizeof clean] = {0xfeff};
    for (size_t i = 0; clean[i]; i++)
        units[i + 1] = (uint8_t)clean[i];
    assert_reads_as_clean(parse_bytes(units, sizeof units));
}

static void other_spellings_make_no_difference(void **state)
{
    assert_reads_as_clean(
        parse("---\nFormat: '1'\nABOUT: All keys.\nArch: [AMD64, arm64]\n"
              "Known: {In: leaf, Unwinder: libdw, Arch: ARM64, Verdict: Cut Short,\n"
              "        Diagnosis: PC-off-by-0x4, Blame: ' Metadata ', Why: A reason.}\n"
              "Functions:\n"
              "  main: {Frame: SP, Size: 0x1000, Saves: \"3\", Calls: leaf, Tail-Call: [leaf]}\n"
              "  leaf:\n    record: Top\n    recurse: '2'\n    unwind info: BODY\n"
              "Stop: Calls\nExpect: HONEST\n...\n"));
}

static void an_empty_function_has_the_defaults(void **state)
{
    struct scenario scenario = parse("functions:\n  f: {calls: [F, g]}\n  F:\n  g: {}\n");
    assert_int_equal(scenario.level, LEVEL_EXACT);
    assert_null(scenario.arches[0]);
    assert_int_equal(scenario.stop_count, 0);
    for (size_t i = 1; i < 3; i++) {
        const struct function *function = &scenario.program.functions[i];
        assert_int_equal(function->shape, SHAPE_FP);
        assert_int_equal(function->unwind_info, UNWIND_INFO_FULL);
        assert_int_equal(function->size + function->save_count + function->call_count, 0);
        assert_int_equal(function->name.place.line, i + 2);
        assert_int_equal(function->name.place.column, 3);
    }
    scenario_deinit(&scenario);
}

static void own_keys_beat_merged_ones_and_earlier_merges_beat_later(void **state)
{
    struct scenario scenario = parse("functions:\n"
                                     "  a: &a {size: 16, saves: [rbx, '%R12'], calls: [b, c, d]}\n"
                                     "  b: &b {<<: *a, SIZE: 32, calls: []}\n"
                                     "  c: {frame: sp, <<: [*b, {size: 48, recurse: 1}]}\n"
                                     "  d: *b\n");
    for (size_t i = 1; i < 4; i++) {
        const struct function *function = &scenario.program.functions[i];
        assert_int_equal(function->size, 32);
        assert_int_equal(function->call_count, 0);
        assert_int_equal(function->save_count, 2);
        assert_string_equal(function->save_names[0].text, "rbx");
        assert_int_equal(function->recurse, i == 2);
    }
    scenario_deinit(&scenario);
}

static void a_program_is_found_beside_its_scenario(void **state)
{
    struct scenario scenario = parse("program: bin/a.out\nargs: [010, ' b ', '']\n"
                                     "known: {in: anything, diagnosis: pc off by N}\n"
                                     "expect: {frames: [f, _start]}\n");
    assert_string_equal(scenario.program_path.text, "dir/bin/a.out");
    assert_int_equal(scenario.launch.arg_count, 3);
    assert_string_equal(scenario.launch.args[0].text, "010");
    assert_string_equal(scenario.launch.args[1].text, " b ");
    assert_string_equal(scenario.launch.args[2].text, "");
    assert_int_equal(scenario.known->diagnosis, DIAGNOSIS_PC_OFF);
    assert_int_equal(scenario.known->distance, 0);
    assert_int_equal(scenario.known->verdict, VERDICT_COUNT);
    assert_int_equal(scenario.known->blame, BLAME_COUNT);
    assert_int_equal(scenario.frame_count, 2);
    scenario_deinit(&scenario);

    scenario = parse("program: /bin/a.out");
    assert_string_equal(scenario.program_path.text, "/bin/a.out");
    scenario_deinit(&scenario);
}

static void the_most_functions_allowed_are_read_with_an_anchor_and_a_finding_each(void **state)
{
    struct text text = {0};
    text_add(&text, "functions:\n");
    for (int i = 1; i < FUNCTION_LIMIT; i++)
        text_add(&text, "  &a%d f%d: {calls: f%d}\n", i, i, i + 1);
    text_add(&text, "  f%d:\nknown:\n", FUNCTION_LIMIT);
    for (int i = 1; i < FUNCTION_LIMIT; i++)
        text_add(&text, "  - in: *a%d\n", i);
    struct scenario scenario = parse(text.bytes);
    assert_int_equal(scenario.program.function_count, FUNCTION_LIMIT);
    assert_string_equal(scenario.known[41].function, "f42");
    scenario_deinit(&scenario);
    text_deinit(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_reaches_its_field),
        cmocka_unit_test(a_byte_order_mark_and_crlf_make_no_difference),
        cmocka_unit_test(utf16_reads_like_utf8),
        cmocka_unit_test(other_spellings_make_no_difference),
        cmocka_unit_test(an_empty_function_has_the_defaults),
        cmocka_unit_test(own_keys_beat_merged_ones_and_earlier_merges_beat_later),
        cmocka_unit_test(a_program_is_found_beside_its_scenario),
        cmocka_unit_test(the_most_functions_allowed_are_read_with_an_anchor_and_a_finding_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
