/* What is generated from the tables of keys: the JSON Schema for editors, and the manual's tables.
 */
#include "harness/scenario/writer.h"
#include "helpers/generated.h"
#include "helpers/report.h"

#include <string.h>

// Debian's modules are for this Python, which need not be the first on the PATH.
#define VALIDATE                                                                                   \
    "/usr/bin/python3 tests/helpers/validate_scenarios.py " BUILD_DIR "/scenario.schema.json "

enum {
    SEEDS = 4
};

static void the_scenarios_in_the_checkout_are_valid(void **state)
{
    const char *find = "find scenarios corpus/faults corpus/seeds/scenario -name '*.yaml'";
    struct outcome outcome = run_shell(VALIDATE "$(%s)", find);
    assert_status(outcome, 0);
    assert_string_equal(outcome.out, run_shell("echo $(%s | wc -l) valid", find).out);
}

/** Returns how many it added. */
static size_t add_generated(struct text *yaml, const struct fuzz_rules *rules, size_t first_seed)
{
    if (!fuzz_mode_applies(rules))
        return 0;
    for (size_t seed = first_seed; seed < first_seed + SEEDS; seed++) {
        struct scenario scenario;
        struct error error;
        generate_from_seed(&scenario, seed, rules);
        text_add(yaml, "---\n");
        assert_true(scenario_write(yaml, &scenario, &error));
        scenario_deinit(&scenario);
    }
    return SEEDS;
}

static void what_the_fuzzer_writes_is_valid(void **state)
{
    static const char *const labels[] = {"cfi", "win64", "hotspot", "jikes", "maxine", "azul"};
    struct text yaml = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        const struct unwinder *unwinder = settings_for(labels[i])->unwinders.items;
        for (const struct arch *const *arch = arches; *arch; arch++)
            for (unsigned mode = 0; mode < MODE_COUNT && unwinder_walks(unwinder, *arch); mode++)
                count += add_generated(
                    &yaml, &(struct fuzz_rules){*arch, mode, &unwinder->declares, ""}, count);
    }
    struct outcome outcome =
        run_shell(VALIDATE "%s", scratch_write("generated.yaml", text_string(&yaml)));
    text_deinit(&yaml);
    assert_status(outcome, 0);
    assert_true(count > 100);
    assert_string_equal(outcome.out, formatted("%zu valid\n", count));
}

static void the_schema_refuses_typical_mistakes_as_the_reader_does(void **state)
{
    static const char *const mistakes[] = {
        "{about: nothing to run}",
        "{functions: {}}",
        "{functions: {f: {}}, stops: f}",
        "{functions: {2f: {}}}",
        "{functions: {every: {}}}",
        "{functions: {f: {frame: laef}}}",
        "{functions: {f: {szie: 8}}}",
        "{functions: {f: {size: 2000000}}}",
        "{functions: {f: {segment: 0}}}",
        "{functions: {f: {frame: win64, frame_offset: 8}}}",
        "{functions: {f: {padding: false}}}",
        "{functions: {f: {tail_call: g, noreturn_call: g}, g: {}}}",
        "{functions: {f: {asm: ret, size: 8}}}",
        "{functions: {f: {bytes: c}}}",
        "{functions: {f: {bytes: {mips: c3}}}}",
        "{functions: {f: {with: {osr: true}}}}",
        "{functions: {f: {frame: jikes.opt, with: {osr: true}}}}",
        "{functions: {f: {frame: azul.c1, locals: {type: short}}}}",
        "{functions: {f: {}}, arch: []}",
        "{functions: {f: {}}, program: a.out}",
        "{functions: {f: {}}, signal: {at: f}}",
        "{functions: {f: {}}, modules: {lib: {bias: 100}}}",
        "{functions: {f: {}}, damage: {set: sp}}",
        "{functions: {f: {}}, known: {verdict: wrong}}",
        "{program: a.out, expect: perfect}",
        "{arch: x86_64, core: {version: 1}}",
    };
    struct text yaml = {0};
    text_add(&yaml, "{functions: {f: {}}}\n");
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        struct scenario scenario;
        struct error error;
        if (scenario_parse(&scenario, "a", (const uint8_t *)mistakes[i], strlen(mistakes[i]),
                           &error))
            fail_test("the reader accepts %s", mistakes[i]);
        scenario_deinit(&scenario);
        text_add(&yaml, "--- %s\n", mistakes[i]);
    }
    struct outcome outcome =
        run_shell(VALIDATE "%s", scratch_write("mistakes.yaml", text_string(&yaml)));
    text_deinit(&yaml);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "\n1 valid\n");
}

static void the_reference_gives_a_keys_values_default_and_tag(void **state)
{
    struct outcome outcome = run_shell(BUILD_DIR "/truestack-keys markdown");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "\n### `functions.NAME`\n\n- **`module`** (");
    assert_contains(outcome.out, "\n- **`segment`** (1 to 8; default: 1). ");
    assert_contains(outcome.out, "\n- **`sign`** (`true`, `a`, `b`, `false`; default: `false`). ");
    assert_contains(outcome.out, " Needs `noreturn_call`. Tag: `no_padding`.\n");
    assert_null(strstr(outcome.out, "(null)"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scenarios_in_the_checkout_are_valid),
        cmocka_unit_test(what_the_fuzzer_writes_is_valid),
        cmocka_unit_test(the_schema_refuses_typical_mistakes_as_the_reader_does),
        cmocka_unit_test(the_reference_gives_a_keys_values_default_and_tag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
