/* readelf decodes our EHABI tables as they were meant. The offsets follow from each frame's keys.
 */
#include "helpers/test.h"

#include "harness/run/loaded_scenario.h"

/** What `readelf -u` prints for the first module, on one line, without addresses or raw opcodes. */
static const char *decoded(const char *path)
{
    const struct settings settings = {0};
    struct scenario scenario;
    struct loaded_scenario loaded;
    struct error error;
    if (!read_scenario_or_program(&scenario, path, &error) ||
        !loaded_scenario_init(&loaded, &scenario, arch_by_name("arm"), &settings, &error))
        fail_test("%s: %s", error.where, error.message);
    const struct module *module = loaded.image.modules;
    const char *file = scratch_write_bytes("module", module->file, module->file_size);
    loaded_scenario_deinit(&loaded);
    scenario_deinit(&scenario);
    struct outcome outcome =
        run_shell("arm-linux-gnueabihf-readelf -u %s | sed -E 's/0x[0-9a-f]+ +//g; "
                  "s/: @0x.*/: extab/; s/: 0x8.*/: inline/; s/Compact model index: /pr/; s/^ +//' "
                  "| tr '\\n' ';'",
                  file);
    assert_string_equal(outcome.err, "");
    return outcome.out;
}

static const char *bundled(const char *name)
{
    return decoded(formatted(SOURCE_DIR "/scenarios/ehabi/%s.yaml", name));
}

static void each_model_has_the_same_opcodes(void **state)
{
    const char *text = bundled("models");
    const char *frame = "vsp = vsp + 20;pop {r4, r5, r6, r7, r14};";
    const char *generic = "extab;Personality routine: <__gcc_personality_v0>";
    assert_contains(text, formatted("<inline>: inline;pr0;%sfinish;;", frame));
    assert_contains(text, formatted("<pr0>: extab;pr0;%sfinish;;", frame));
    assert_contains(text, formatted("<pr1>: extab;pr1;%s;", frame));
    assert_contains(text, "<pr2>: extab;pr2;vsp = vsp + 16;pop {D8-D11};pop {r3};pop {r4,");
    assert_contains(text, formatted("<generic>: %s;%sfinish;;", generic, frame));
    assert_contains(text, formatted("<cleanup>: %s;vsp = vsp + 3000;pop {D8};pop {D10};pop {r3};"
                                    "pop {r5, r9, r14};",
                                    generic));
}

static void opcodes_end_with_finish_or_with_their_words(void **state)
{
    const char *text = bundled("endings");
    const char *idle = "vsp = vsp + 4;vsp = vsp + 4;vsp = vsp - 8;";
    assert_contains(text, "<explicit>: extab;pr1;vsp = vsp + 24;pop {r5, r14};finish;");
    assert_contains(text, formatted("pr1;pop {r4, r5, r6, r14};%s%s%s;", idle, idle, idle));
    assert_contains(text, "<_start>: inline;pr0;Refuse to unwind;");
}

static void the_virtual_sp_moves_in_every_way(void **state)
{
    const char *text = bundled("moves");
    assert_contains(text, "<most>: inline;pr0;vsp = vsp + 256;pop {r4, r14};");
    assert_contains(text, "<twice>: inline;pr0;vsp = vsp + 256;vsp = vsp + 256;pop {r4, r14};");
    assert_contains(text, "<least>: inline;pr0;vsp = vsp + 516;pop {r4, r5, r14};");
    assert_contains(text, "<large>: extab;pr1;vsp = vsp + 70004;pop {r14};");
    assert_contains(text,
                    "vsp = vsp + 560;vsp = vsp - 256;vsp = vsp - 256;vsp = vsp - 4;pop {r14}");
    assert_contains(text, "<thumb>: extab;pr1;vsp = r7;vsp = vsp + 600;pop {r7, r14};");
    text = bundled("stack-pointer");
    assert_contains(text, "pr1;pop {r13};vsp = vsp + 20;pop {r4, r5, r14};");
    assert_contains(text, "pr1;pop {r3};pop {r4, r5, r14};vsp = r1;");
}

static void every_kind_of_register_is_popped(void **state)
{
    const char *text = bundled("core-pops");
    assert_contains(text, "<masks>: inline;pr0;pop {r4, r5, r6, r14};finish;;");
    assert_contains(text, "pop {r9};pop {r10};pop {r11};pop {r14};");
    assert_contains(text, "<direct>: extab;pr1;pop {r3};pop {r6, r11, r15};");
    assert_contains(text, "<leaf>: inline;pr0;pop {r4, r5, r6, r7, r8, r9};");
    text = bundled("vfp-pops");
    assert_contains(text, "<ranges>: extab;pr1;pop {D8-D9};pop {D12};pop {D14-D15};");
    assert_contains(text, "<old>: extab;pr1;pop {D8-D10};vsp = vsp - 4;");
    assert_contains(text, "pr1;pop {D9};vsp = vsp - 4;pop {D14-D15};vsp = vsp - 4;pop {r4, r14};");
    text = bundled("unused-pops");
    assert_contains(text, "vsp = vsp - 16;pop {r0, r1, r2, r3};vsp = vsp - 4;pop {r12};"
                          "vsp = vsp - 64;pop {D0-D7};vsp = vsp - 128;pop {D16-D31};");
    assert_contains(text, "vsp = vsp - 48;pop {wR10-wR15};vsp = vsp - 16;pop {wR14-wR15};"
                          "vsp = vsp - 12;pop {wCGR0, wCGR1, wCGR3};");
    assert_contains(text, "vsp = vsp - 4;pop {ra_auth_code};vsp as modifier for PAC validation;");
}

static void the_index_is_as_a_linker_leaves_it(void **state)
{
    const char *text = bundled("index");
    assert_contains(text, "<first>: inline;");
    assert_lacks(text, "<twin>");
    text = bundled("cannot-unwind");
    assert_contains(text, "<_start>: [cantunwind];");
    assert_contains(text, "<bare>: [cantunwind];");
    assert_contains(text, "Refuse to unwind;finish;;<refuses+0x1c>: [cantunwind];");
}

static void the_index_may_have_open_ends_and_empty_functions(void **state)
{
    const char *text = decoded(
        scratch_write("open.yaml", "modules: {program: {unwind_info: [open_ends, empty_entries]}}\n"
                                   "functions: {main: {}, f: {record: top}}"));
    assert_contains(text, "contains 3 entries:;;<main>: extab;");
    assert_contains(text, "<f>: [cantunwind];;<f>: inline;pr0;vsp = r11;pop {r11, r14};");
}

static void opcodes_take_roundabout_ways(void **state)
{
    const char *text = bundled("roundabout");
    const char *idle = "";
    for (int i = 0; i < UINT8_MAX; i++)
        idle = formatted("%svsp = vsp + 8;vsp = vsp - 4;vsp = vsp + 4;vsp = vsp - 8;", idle);
    assert_contains(text, formatted("<longest>: extab;pr1;%svsp = vsp + 8;pop {r4, r14};;", idle));
    assert_contains(text, formatted("_v0>;%svsp = vsp + 8;pop {r4, r14};finish;;", idle));
    assert_contains(text, "<finished>: inline;pr0;pop {r4, r14};finish;vsp = vsp + 8;;");
    assert_contains(text, "<twice>: extab;pr1;vsp = vsp + 140;pop {r5};vsp = vsp - 128;"
                          "pop {D15-D30};vsp = vsp - 16;pop {D15};pop {r5, r14};");
    assert_contains(text, "pr1;pop {r0};vsp = r0;pop {r4, r14};");
}

static void assembled_entries_are_as_their_directives_say(void **state)
{
    const char *text = bundled("directives");
    assert_contains(text, "<framed>: extab;pr1;vsp = r7;vsp = vsp - 20;pop {D8-D9};"
                          "pop {r7, r8, r9};pop {r11, r14};vsp = vsp + 16;");
    assert_contains(text, "<apcs>: extab;pr1;vsp = r11;vsp = vsp - 12;pop {r11, r13, r14};");
    assert_contains(text, "<cleanup>: extab;Personality routine: <__gcc_personality_v0>;"
                          "pop {r8, r9, r11, r14};");
    assert_contains(text, "<cleanup.cold>: extab;pr1;pop {r8, r9, r11, r14};;");
    assert_contains(text, "<bare>: [cantunwind];");
}

/** Its __default_rt_sa_restorer has `.save {r0-r15}` and `.pad #160`. */
static void the_trampoline_has_glibcs_entry(void **state)
{
    assert_contains(bundled("signal"),
                    "<sigreturn>: extab;pr1;vsp = vsp + 160;pop {r0, r1, r2, r3};pop {r4, r5, r6, "
                    "r7, r8, r9, r10, r11, r12, r13, r14, r15};");
}

static void a_scenario_that_names_no_format_has_it_too(void **state)
{
    assert_contains(decoded(scratch_write("plain.yaml", "functions: {main: {record: top}}")),
                    "<main>: inline;pr0;vsp = r11;pop {r11, r14};");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_model_has_the_same_opcodes),
        cmocka_unit_test(opcodes_end_with_finish_or_with_their_words),
        cmocka_unit_test(the_virtual_sp_moves_in_every_way),
        cmocka_unit_test(every_kind_of_register_is_popped),
        cmocka_unit_test(the_index_is_as_a_linker_leaves_it),
        cmocka_unit_test(the_index_may_have_open_ends_and_empty_functions),
        cmocka_unit_test(opcodes_take_roundabout_ways),
        cmocka_unit_test(assembled_entries_are_as_their_directives_say),
        cmocka_unit_test(the_trampoline_has_glibcs_entry),
        cmocka_unit_test(a_scenario_that_names_no_format_has_it_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
