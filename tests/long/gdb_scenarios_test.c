/* gdb at every stop of every bundled scenario. */
#include "helpers/cross.h"
#include "helpers/report.h"

#include "harness/run/loaded_scenario.h"

#include <stdlib.h>
#include <string.h>

enum {
    /** It takes a few minutes of CPU time. */
    RUN_SECONDS = 3600,
};

static bool has_member(json_t *object, const char *key, const char *value)
{
    return strcmp(string_at(object, key), value) == 0;
}

struct survey {
    struct loaded_scenario loaded;
    /** By function, the set of offsets at which a frame has its caller's register window. */
    json_t *windowless;
};

static void survey_trace(void *context, struct trace *trace)
{
    struct survey *survey = context;
    struct truth truth = {0};
    for (size_t i = 0; i < trace->count; i++) {
        if (!trace->steps[i].is_stop)
            continue;
        struct snapshot snapshot;
        trace_seek(trace, i, &snapshot);
        truth_collect(&truth, &snapshot, CHAIN_OF_CALLS);
        for (size_t k = 0; k + 1 < truth.frames.count; k++) {
            const struct true_frame *frame = truth.frames.items[k].frame;
            if (frame_saves(truth.frames.items[k + 1].frame)->has_window)
                continue;
            struct function_id function =
                code_index_function_of(&survey->loaded.code_index, snapshot.map, frame);
            struct name_text name = function_name(&function);
            if (!json_object_get(survey->windowless, name.text))
                json_object_set_new(survey->windowless, name.text, json_object());
            json_object_set_new(json_object_get(survey->windowless, name.text),
                                function_offset(&function, frame->pc).text, json_null());
        }
    }
    truth_deinit(&truth);
}

static json_t *windowless_pcs(const char *path)
{
    struct settings settings = {.instruction_limit = DEFAULT_INSTRUCTION_LIMIT};
    struct survey survey = {.windowless = json_object()};
    struct scenario scenario;
    struct error error;
    if (!read_scenario_or_program(&scenario, formatted(SOURCE_DIR "/%s", path), &error) ||
        !loaded_scenario_init(&survey.loaded, &scenario, arch_by_name("sparcv9"), &settings,
                              &error) ||
        !loaded_scenario_record(&survey.loaded, survey_trace, &survey, &error))
        fail_test("%s: %s", path, error.message);
    loaded_scenario_deinit(&survey.loaded);
    scenario_deinit(&scenario);
    return survey.windowless;
}

/** With a baseline, even an empty one, a finding lists its offsets after a hash. */
static bool is_only_at(json_t *finding, json_t *pcs)
{
    const char *function = string_at(finding, "function");
    const char *offsets = json_string_value(json_object_get(finding, "at"));
    for (const char *at = offsets; at && (at = strchr(at, ' ')); at++)
        if (!json_object_get(pcs, formatted("%s+0x%lx", function, strtoul(at, NULL, 16))))
            return false;
    return number_at(finding, "pcs") <= (json_int_t)json_object_size(pcs);
}

/** The suite knows the SPARC bias in any function, but it belongs only where no `save` is in force.
 */
static bool is_understood(json_t *result)
{
    json_t *findings = json_object_get(result, "findings");
    json_t *windowless = NULL;
    bool is = true;
    for (size_t i = 0; is && i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        if (!has_member(finding, "diagnosis", "stack bias missing"))
            continue;
        windowless = windowless ? windowless : windowless_pcs(string_at(result, "scenario"));
        is = is_only_at(finding, json_object_get(windowless, string_at(finding, "function")));
    }
    json_decref(windowless);
    return is;
}

static void every_finding_of_gdb_is_a_known_one(void **state)
{
    allow_commands(RUN_SECONDS);
    struct run run =
        run_truestack("run scenarios -u gdb --baseline %s", scratch_write("empty.yaml", ""));
    assert_status(run.outcome, 0);
    json_t *cases = json_object_get(run.json, "cases");
    json_int_t exact[CROSS_TARGET_COUNT] = {0};
    size_t surprises = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *result = json_array_get(cases, i);
        if (has_member(result, "status", "unsupported"))
            continue;
        for (size_t k = 0; k < CROSS_TARGET_COUNT; k++)
            if (has_member(result, "arch", cross_targets[k].arch))
                exact[k] += verdict_count(result, "exact");
        if (!is_understood(result)) {
            print_error("a surprise: truestack run %s --arch %s -u gdb\n",
                        string_at(result, "scenario"), string_at(result, "arch"));
            surprises++;
        }
    }
    assert_int_equal(surprises, 0);
    for (size_t k = 0; k < CROSS_TARGET_COUNT; k++)
        assert_true(exact[k] > 4000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_finding_of_gdb_is_a_known_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
