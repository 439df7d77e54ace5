/* Inlined calls in native code: binutils and libdw read from our DWARF what the notes say. */
#include "harness/run/loaded_scenario.h"
#include "helpers/generated.h"
#include "helpers/report.h"

#include <string.h>

#define NESTED "scenarios/inlined/nested.yaml"

static void libdw_finds_every_logical_frame_on_every_architecture(void **state)
{
    struct run run = run_truestack("run scenarios/inlined -u libdw:inlined");
    json_t *cases = json_object_get(run.json, "cases");
    assert_true(json_array_size(cases) >= 6);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *result = json_array_get(cases, i);
        if (strcmp(string_at(result, "status"), "unsupported") == 0)
            continue;
        assert_string_equal(string_at(result, "status"), "pass");
        assert_int_equal(number_at(result, "recovered_logical_frames"),
                         number_at(result, "true_logical_frames"));
    }
    assert_status(run.outcome, 0);
}

static void addr2line_gives_the_lines_that_the_scenario_wrote(void **state)
{
    struct scenario scenario;
    struct error error;
    assert_true(scenario_read(&scenario, SOURCE_DIR "/" NESTED, &error));
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct loaded_scenario loaded;
        assert_true(loaded_scenario_init(&loaded, &scenario, *arch, settings_for("cfi"), &error));
        const struct module *module = loaded.image.modules;
        const struct function_note *note =
            image_note_at(&loaded.image, module, image_symbol(&loaded.image, "main")->address);
        const char *path = scratch_write_bytes("program", module->file, module->file_size);
        struct outcome outcome = run_shell("addr2line -fise %s %lx %lx %lx", path, note->start,
                                           note->body_end - 1, note->body_end);
        assert_string_equal(outcome.out,
                            "main\nmain.c:10\n"
                            "next_token\nmain.c:30\nparse\nmain.c:20\nmain\nmain.c:10\n"
                            "main\nmain.c:10\n");
        assert_string_equal(run_shell("readelf --debug-dump=info,line,aranges %s", path).err, "");
        loaded_scenario_deinit(&loaded);
    }
    scenario_deinit(&scenario);
}

static void show_lists_inlined_functions_under_their_frame(void **state)
{
    assert_contains(run_shell(TRUESTACK " show " NESTED " --arch x86_64 --stop fill").out,
                    "next_token:30\n          parse:20\n          main:10\n");
}

static void the_cycle_through_an_inlined_frame_stops_inside_the_inlined_function(void **state)
{
    const char *shown =
        run_shell(TRUESTACK " show scenarios/bugs/cycle-through-inlined-frame.yaml").out;
    assert_contains(shown, "sp=S\n          inline_function:");
}

static void inlining_is_refused_in_any_function_of_a_pe_module(void **state)
{
    static const char *const texts[] = {
        "functions: {main: {frame: win64, inlined: parse}}",
        "functions: {main: {inlined: parse, calls: f}, f: {frame: win64}}",
        "modules: {program: {format: pe}}\nfunctions: {main: {inlined: parse}}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct scenario scenario;
        struct error error;
        assert_false(scenario_parse(&scenario, "case.yaml", (const uint8_t *)texts[i],
                                    strlen(texts[i]), &error));
        assert_contains(error.message, "'main' is in a module without DWARF");
        scenario_deinit(&scenario);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(libdw_finds_every_logical_frame_on_every_architecture),
        cmocka_unit_test(addr2line_gives_the_lines_that_the_scenario_wrote),
        cmocka_unit_test(show_lists_inlined_functions_under_their_frame),
        cmocka_unit_test(the_cycle_through_an_inlined_frame_stops_inside_the_inlined_function),
        cmocka_unit_test(inlining_is_refused_in_any_function_of_a_pe_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
