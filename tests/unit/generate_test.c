#include "emulated/synth/dialect.h"
#include "emulated/synth/key.h"
#include "emulated/synth/synthesise.h"
#include "emulated/synth/table_writer.h"
#include "emulated/synth/win64_dialect.h"
#include "fuzz/campaign/trial.h"
#include "harness/scenario/writer.h"
#include "helpers/generated.h"
#include "helpers/test.h"

#include <string.h>

enum {
    RUN_COUNT = 150,
    BUILD_COUNT = 1500,
};

static const struct settings *reference;
static struct trial trial;

static struct fuzz_rules rules_for(const struct arch *arch, enum fuzz_mode mode)
{
    return (struct fuzz_rules){arch, mode, &reference->unwinders.items->declares, NULL};
}

static const char *yaml_of(const struct scenario *scenario)
{
    struct text yaml = {0};
    struct error error;
    assert_true(scenario_write(&yaml, scenario, &error));
    const char *copy = formatted("%s", text_string(&yaml));
    text_deinit(&yaml);
    return copy;
}

static void assert_clean_run(const struct scenario *scenario, const struct arch *arch)
{
    struct error error;
    if (!program_check(&scenario->program, &error) || !trial_run(&trial, scenario, arch, &error))
        fail_test("%s\n%s", error.message, yaml_of(scenario));
    if (trial.suspect_count > 0)
        fail_test("cfi: %s\n%s", diagnosis_names[trial.suspects->diagnosis], yaml_of(scenario));
    if (trial.counts.stops == 0 || trial.counts.applied_edits != (1U << scenario->edit_count) - 1)
        fail_test("a stop or an edit did nothing\n%s", yaml_of(scenario));
}

static void run_input(const uint8_t *bytes, size_t size, const struct fuzz_rules *rules)
{
    struct scenario scenario;
    generate(&scenario, bytes, size, rules);
    assert_clean_run(&scenario, rules->arch);
    scenario_deinit(&scenario);
}

static void the_reference_passes_random_programs_in_every_mode(void **state)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        for (enum fuzz_mode mode = 0; mode < MODE_COUNT; mode++) {
            struct fuzz_rules rules = rules_for(*arch, mode);
            for (uint64_t seed = 0; seed < RUN_COUNT; seed++)
                run_input(input_of_seed(seed).bytes, GENERATOR_INPUT_SIZE, &rules);
        }
    }
}

/** High bytes turn on the rare features, which then meet each other. */
static void empty_short_and_extreme_inputs_run_too(void **state)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        for (enum fuzz_mode mode = 0; mode < MODE_COUNT; mode++) {
            struct fuzz_rules rules = rules_for(*arch, mode);
            run_input(NULL, 0, &rules);
            for (uint64_t seed = 0; seed < 24; seed++) {
                struct input input = input_of_seed(seed);
                run_input(input.bytes, seed * 7, &rules);
                for (size_t i = 0; i < sizeof input.bytes; i++)
                    input.bytes[i] |= (uint8_t)(0xff00 >> (1 + (seed + i * seed) % 8));
                run_input(input.bytes, sizeof input.bytes, &rules);
            }
        }
    }
}

static void intact_programs_average_five_functions_and_about_a_hundred_stops(void **state)
{
    enum {
        COUNT = 500
    };
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct fuzz_rules rules = rules_for(*arch, MODE_INTACT);
        uint64_t functions = 0;
        uint64_t stops = 0;
        for (uint64_t seed = 0; seed < COUNT; seed++) {
            struct scenario scenario;
            generate_from_seed(&scenario, seed, &rules);
            assert_clean_run(&scenario, *arch);
            functions += scenario.program.function_count;
            stops += trial.counts.stops;
            scenario_deinit(&scenario);
        }
        assert_in_range(functions / COUNT, 5, 6);
        assert_in_range(stops / COUNT, 100, 150);
    }
}

/** The tags of what the builder made of many programs, and of the scenarios themselves. */
static const char *tags_seen(const struct fuzz_rules *rules, uint64_t count)
{
    struct text seen = {0};
    for (uint64_t seed = 0; seed < count; seed++) {
        struct scenario scenario;
        struct loaded_scenario loaded;
        struct error error;
        generate_from_seed(&scenario, seed, rules);
        if (!loaded_scenario_init(&loaded, &scenario, rules->arch, reference, &error))
            fail_test("%s\n%s", error.message, yaml_of(&scenario));
        for (size_t i = 0; i < loaded.image.note_count; i++)
            for (const char *const *tag = loaded.image.notes[i].tags; *tag; tag++)
                if (!words_include(text_string(&seen), *tag))
                    text_add(&seen, "%s ", *tag);
        text_add(&seen, "%s%s", scenario.windows_are_live ? "live_windows " : "",
                 scenario.edit_count && seed == 0 ? "damage " : "");
        loaded_scenario_deinit(&loaded);
        scenario_deinit(&scenario);
    }
    const char *copy = formatted("%s", text_string(&seen));
    text_deinit(&seen);
    return copy;
}

static void every_tag_but_asm_and_no_padding_is_generated(void **state)
{
    const char *seen = "";
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct fuzz_rules rules = rules_for(*arch, MODE_STACKS);
        seen = formatted("%s%s", seen, tags_seen(&rules, BUILD_COUNT / 3));
    }
    // Some shapes are never damaged.
    struct fuzz_rules intact = rules_for(arches[0], MODE_INTACT);
    seen = formatted("%s%s", seen, tags_seen(&intact, BUILD_COUNT));
    struct fuzz_rules win64 = {arch_by_name("x86_64"), MODE_STACKS,
                               &settings_for(WIN64_REFERENCE_UNWINDER)->unwinders.items->declares,
                               NULL};
    seen = formatted("%s%s", seen, tags_seen(&win64, BUILD_COUNT));
    // Those of the table formats come last, and each format's own test looks for them.
    const char *last = table_word(1) ? table_word(1) : dwarf_writer.only_tag;
    for (const char *const *tag = function_tags(); strcmp(*tag, last) != 0; tag++)
        if (words_include(seen, *tag) == words_include("asm no_padding", *tag))
            fail_test("wrong about the tag %s", *tag);
}

static void a_tag_that_is_left_out_is_never_generated(void **state)
{
    bool is_dialects = false;
    for (const char *const *tag = function_tags(); strcmp(*tag, win64_dialect_word(0)) != 0;
         tag++) {
        // These come last. They are many, and all but one are alike on every architecture.
        is_dialects |= strcmp(*tag, DIALECT_TAG) == 0;
        for (const struct arch *const *arch = arches; *arch; arch++) {
            if (is_dialects && !(*arch)->stack_bias)
                continue;
            struct fuzz_rules rules = rules_for(*arch, MODE_INTACT);
            rules.without = formatted("damage,%s", *tag);
            if (words_include(tags_seen(&rules, RUN_COUNT), *tag))
                fail_test("%s was generated on %s", *tag, (*arch)->name);
        }
    }
}

static void a_windows_word_that_is_left_out_is_never_generated(void **state)
{
    struct fuzz_rules rules = {arch_by_name("x86_64"), MODE_INTACT,
                               &settings_for(WIN64_REFERENCE_UNWINDER)->unwinders.items->declares,
                               "rare_dialect,restart,import_jump"};
    const char *seen = tags_seen(&rules, BUILD_COUNT / 3);
    assert_true(words_include(seen, "rep_ret"));
    for (const char *const *tag = WORDS("rare_dialect", "restart", "import_jump"); *tag; tag++)
        assert_false(words_include(seen, *tag));
    rules.without = DIALECT_TAG;
    assert_false(words_include(tags_seen(&rules, BUILD_COUNT / 3), DIALECT_TAG));
}

static void declarations_rule_out_whole_modes(void **state)
{
    const struct arch *arch = arch_by_name("x86_64");
    struct declaration plain = {0};
    assert_true(fuzz_mode_applies(&(struct fuzz_rules){arch, MODE_STACKS, &plain, NULL}));
    assert_false(fuzz_mode_applies(&(struct fuzz_rules){arch, MODE_TABLES, &plain, NULL}));
    assert_false(fuzz_mode_applies(&(struct fuzz_rules){arch, MODE_STACKS, &plain, "damage"}));
    struct declaration foreign = {.arches = "aarch64"};
    assert_false(fuzz_mode_applies(&(struct fuzz_rules){arch, MODE_INTACT, &foreign, NULL}));

    struct declaration narrow = {.without = "fp sp alloca realign"};
    struct fuzz_rules rules = {arch, MODE_INTACT, &narrow, NULL};
    assert_true(fuzz_mode_applies(&rules));
    for (uint64_t seed = 0; seed < RUN_COUNT; seed++)
        run_input(input_of_seed(seed).bytes, GENERATOR_INPUT_SIZE, &rules);
    rules.without = "leaf,bytes";
    assert_false(fuzz_mode_applies(&rules));
}

static size_t lines_missing_from(const char *text, const char *other)
{
    size_t count = 0;
    for (const char *end = NULL; (end = strchr(text, '\n')); text = end + 1)
        count += !memmem(other, strlen(other), text, (size_t)(end - text) + 1);
    return count;
}

static void a_changed_byte_seldom_changes_more_than_three_lines(void **state)
{
    struct fuzz_rules rules = rules_for(arch_by_name("aarch64"), MODE_INTACT);
    size_t large_changes = 0;
    size_t changes = 0;
    for (uint64_t seed = 0; seed < BUILD_COUNT; seed++) {
        struct input input = input_of_seed(seed);
        struct scenario before;
        struct scenario after;
        generate(&before, input.bytes, sizeof input.bytes, &rules);
        input.bytes[seed % sizeof input.bytes] ^= 0xa5;
        generate(&after, input.bytes, sizeof input.bytes, &rules);
        size_t lines = lines_missing_from(yaml_of(&after), yaml_of(&before));
        changes += lines > 0;
        large_changes += lines > 3;
        scenario_deinit(&before);
        scenario_deinit(&after);
    }
    assert_in_range(changes, BUILD_COUNT / 10, BUILD_COUNT);
    assert_in_range(large_changes, 0, changes / 10);
}

static void fresh_edits_apply_to_a_program_that_was_generated_once(void **state)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct fuzz_rules rules = rules_for(*arch, MODE_STACKS);
        struct scenario scenario;
        generate_from_seed(&scenario, 1, &rules);
        for (uint64_t seed = 0; seed < RUN_COUNT / 3; seed++) {
            struct arena arena = {0};
            struct scenario copy = scenario;
            generate_damage(&copy, &arena, input_of_seed(seed).bytes, DAMAGE_INPUT_SIZE, &rules);
            assert_in_range(copy.edit_count, 1, EDIT_LIMIT);
            assert_clean_run(&copy, *arch);
            arena_deinit(&arena);
        }
        scenario_deinit(&scenario);
    }
}

static int load_reference(void **state)
{
    struct error error;
    reference = settings_for(REFERENCE_UNWINDER);
    return !trial_init(&trial, reference, &error);
}

static int unload_reference(void **state)
{
    trial_deinit(&trial);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_passes_random_programs_in_every_mode),
        cmocka_unit_test(empty_short_and_extreme_inputs_run_too),
        cmocka_unit_test(intact_programs_average_five_functions_and_about_a_hundred_stops),
        cmocka_unit_test(every_tag_but_asm_and_no_padding_is_generated),
        cmocka_unit_test(a_tag_that_is_left_out_is_never_generated),
        cmocka_unit_test(a_windows_word_that_is_left_out_is_never_generated),
        cmocka_unit_test(declarations_rule_out_whole_modes),
        cmocka_unit_test(a_changed_byte_seldom_changes_more_than_three_lines),
        cmocka_unit_test(fresh_edits_apply_to_a_program_that_was_generated_once),
    };
    return cmocka_run_group_tests(tests, load_reference, unload_reference);
}
