#include "harness/run/loaded_scenario.h"
#include "harness/scenario/writer.h"
#include "helpers/generated.h"
#include "helpers/test.h"

#include <glob.h>
#include <string.h>

static const struct settings *settings;

static const char *written(const struct scenario *scenario)
{
    struct text yaml = {0};
    struct error error;
    assert_true(scenario_write(&yaml, scenario, &error));
    const char *copy = formatted("%s", text_string(&yaml));
    text_deinit(&yaml);
    return copy;
}

static void parse(struct scenario *scenario, const char *yaml)
{
    struct error error;
    if (!scenario_parse(scenario, "a.yaml", (const uint8_t *)yaml, strlen(yaml), &error))
        fail_test("%s: %s\n%s", error.where, error.message, yaml);
}

static void assert_same_loaded_scenario(const struct loaded_scenario *a,
                                        const struct loaded_scenario *b)
{
    assert_int_equal(a->image.module_count, b->image.module_count);
    for (size_t i = 0; i < a->image.module_count; i++) {
        const struct module *first = &a->image.modules[i];
        const struct module *second = &b->image.modules[i];
        assert_int_equal(first->start, second->start);
        assert_int_equal(first->is_anonymous, second->is_anonymous);
        assert_int_equal(first->starts_unloaded, second->starts_unloaded);
        assert_int_equal(first->file_size, second->file_size);
        assert_memory_equal(first->file, second->file, first->file_size);
    }
    assert_memory_equal(&a->image.layout, &b->image.layout, sizeof a->image.layout);
    assert_int_equal(a->image.stack_count, b->image.stack_count);
    assert_int_equal(a->scenario->windows_are_live, b->scenario->windows_are_live);
    assert_int_equal(a->scenario->signals.walks_from_context,
                     b->scenario->signals.walks_from_context);
    for (size_t i = 0; i < a->damage.count; i++) {
        assert_int_equal(a->damage.edits[i].kind, b->damage.edits[i].kind);
        assert_int_equal(a->damage.edits[i].size, b->damage.edits[i].size);
        assert_int_equal(a->damage.targets[i].offset, b->damage.targets[i].offset);
        assert_int_equal(a->damage.values[i].offset, b->damage.values[i].offset);
    }
}

static void assert_round_trip(const struct scenario *original)
{
    const char *yaml = written(original);
    struct scenario copy;
    parse(&copy, yaml);
    assert_string_equal(written(&copy), yaml);
    assert_int_equal(copy.level, original->level);
    assert_int_equal(copy.edit_count, original->edit_count);
    assert_int_equal(copy.stop_count, original->stop_count);
    assert_int_equal(copy.known_count, original->known_count);
    assert_int_equal(copy.frame_count, original->frame_count);
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct loaded_scenario first;
        struct loaded_scenario second;
        struct error error;
        if (!arches_allow(original->arches, *arch))
            continue;
        bool builds = loaded_scenario_init(&first, original, *arch, settings, &error);
        assert_int_equal(loaded_scenario_init(&second, &copy, *arch, settings, &error), builds);
        if (builds)
            assert_same_loaded_scenario(&first, &second);
        loaded_scenario_deinit(&first);
        loaded_scenario_deinit(&second);
    }
    scenario_deinit(&copy);
}

static void generated_scenarios_read_back_as_the_same_text_and_image(void **state)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        for (uint64_t seed = 0; seed < 600; seed++) {
            struct fuzz_rules rules = {*arch, (enum fuzz_mode)(seed % MODE_COUNT),
                                       &settings->unwinders.items->declares, NULL};
            struct scenario scenario;
            generate_from_seed(&scenario, seed, &rules);
            assert_round_trip(&scenario);
            scenario_deinit(&scenario);
        }
    }
}

static void the_projects_scenarios_read_back_as_the_same_text_and_image(void **state)
{
    glob_t files;
    assert_int_equal(glob(SOURCE_DIR "/scenarios/*/*.yaml", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct scenario scenario;
        struct error error;
        assert_true(scenario_read(&scenario, files.gl_pathv[i], &error));
        assert_round_trip(&scenario);
        scenario_deinit(&scenario);
    }
    globfree(&files);
}

static void assert_rewritten(const char *yaml, const char *expected)
{
    struct scenario scenario;
    parse(&scenario, yaml);
    assert_string_equal(written(&scenario), expected);
    scenario_deinit(&scenario);
}

static void a_function_takes_one_line_and_defaults_are_left_out(void **state)
{
    assert_rewritten("expect: honest\n"
                     "damage: [{cut: 0}]\n"
                     "functions:\n"
                     "  main:\n"
                     "    frame: fp\n"
                     "    calls: [f]\n"
                     "  f: {frame: SP, size: 0x10, unwind_info: full, sign: false}\n",
                     "functions:\n"
                     "  main: {calls: f}\n"
                     "  f: {frame: sp, size: 16}\n"
                     "damage: {cut: 0}\n");
}

static void keys_that_do_not_change_the_image_are_kept(void **state)
{
    const char *yaml = "about: A sentence.\n"
                       "origin: https://example.org/1\n"
                       "program: bin/sort\n"
                       "args: [a b, \"\", \"null\"]\n"
                       "signal:\n"
                       "- {at: [f, g+0x4@2], handler: h, stack: below, walk_from: context}\n"
                       "- {at: every, handler: i}\n"
                       "damage:\n"
                       "- {set: f.sp-8, to: -1}\n"
                       "- {withhold: [r9, fp]}\n"
                       "stop: f..g\n"
                       "expect: safe\n"
                       "known:\n"
                       "  in: f\n"
                       "  unwinder: [libdw, fp]\n"
                       "  arch: sparcv9\n"
                       "  verdict: wrong\n"
                       "  diagnosis: pc off by 8\n"
                       "  blame: missing\n"
                       "  why: Because.\n";
    assert_rewritten(yaml, yaml);
}

static void a_users_text_stays_text(void **state)
{
    static const char *const texts[] = {
        "a: b",      "# c",
        "null",      "~",
        "",          "- x\nprogram: /bin/sh\n",
        " lead",     "tail\t",
        "'\"\\",     "{a, b}: *c &d",
        "a\r\nb",    "\x1b",
        "größe\n\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct scenario scenario;
        struct scenario copy;
        parse(&scenario, "functions: {main: {}}");
        scenario.about = texts[i];
        parse(&copy, written(&scenario));
        assert_string_equal(copy.about, texts[i]);
        scenario_deinit(&copy);
        scenario_deinit(&scenario);
    }
}

static void a_path_that_is_not_utf_8_is_refused(void **state)
{
    struct text yaml = {0};
    struct error error;
    assert_false(scenario_write(&yaml, &(struct scenario){.program_path.text = "\xff"}, &error));
    assert_contains(error.message, "not UTF-8");
    assert_int_equal(yaml.length, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_scenarios_read_back_as_the_same_text_and_image),
        cmocka_unit_test(the_projects_scenarios_read_back_as_the_same_text_and_image),
        cmocka_unit_test(a_function_takes_one_line_and_defaults_are_left_out),
        cmocka_unit_test(keys_that_do_not_change_the_image_are_kept),
        cmocka_unit_test(a_users_text_stays_text),
        cmocka_unit_test(a_path_that_is_not_utf_8_is_refused),
    };
    settings = settings_for(REFERENCE_UNWINDER);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
