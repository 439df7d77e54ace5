/* The model of Azul's JVM has its layouts and its XML, and each defect is caught. */
#include "helpers/fuzzing.h"
#include "helpers/managed.h"
#include "helpers/report.h"

#define FOLDER "scenarios/azul/"

// clang-format off
#define LEAF(tag, text) "  <" tag ">" text "</" tag ">\n"
#define GROUP(tag, children) "<" tag ">\n" children "</" tag ">\n"
#define METHOD(mid, name, signature, type, line, bci)                                    \
    GROUP("method_info",                                                                 \
          GROUP("object_ref", LEAF("mid", mid) LEAF("name", name) LEAF("signature", signature)) \
          LEAF("type", type) line LEAF("bci", bci)                                       \
          LEAF("invocation_counter", "0") LEAF("backedge_counter", "0"))
#define PRIMITIVE(name, type, value) \
    GROUP("java_element", LEAF("name", name) LEAF("type", type) LEAF("value", value))
#define OOP(name, object) \
    GROUP("java_element", LEAF("name", name) LEAF("type", "oop") GROUP("object_ref", object))

static const char interpreted_xml[] = GROUP("stack_trace",
    GROUP("stack_frame",
        METHOD("2", "leaf", "()V", "interpreter", LEAF("line_info", "unknown source:1"), "0")
        LEAF("frame_style", "INTERPRETER"))
    GROUP("stack_frame",
        METHOD("1", "shop.Till.main", "([Ljava/lang/String;)V", "interpreter",
               LEAF("line_info", "Till.java:13"), "12")
        LEAF("frame_style", "INTERPRETER")
        OOP("cart", LEAF("id", "0") LEAF("name", "java.lang.Object"))
        PRIMITIVE("coupon", "single_slot_primitive_type", "(nil)")
        PRIMITIVE("change", "single_slot_primitive_type", "0xfffffffffffffffe")
        PRIMITIVE("JL4 ", "double_slot_primitive_type", "0x123456789a")
        PRIMITIVE("rate", "single_slot_primitive_type", "0x3fc00000")
        PRIMITIVE("{i, j}", "single_slot_primitive_type", "0x7")
        PRIMITIVE("JL7 ", "single_slot_primitive_type", "(nil)")));

static const char compiled_xml[] = GROUP("stack_trace",
    GROUP("stack_frame",
        METHOD("4", "java.lang.System.nanoTime", "()J", "native method", "", "-1")
        LEAF("frame_style", "NATIVE"))
    GROUP("stack_frame",
        METHOD("3", "read", "()V", "compiled", LEAF("line_info", "unknown source:3"), "2")
        LEAF("frame_style", "COMPILER1"))
    GROUP("stack_frame",
        METHOD("2", "shop.Cart.total", "()I", "compiled", LEAF("line_info", "Cart.java:10"), "9")
        LEAF("frame_style", "COMPILER2")
        OOP("coupon", LEAF("name", "null"))
        PRIMITIVE("{i}", "normal", "0x3"))
    GROUP("stack_frame",
        METHOD("1", "shop.Till$Drawer.open", "(J)V", "compiled",
               LEAF("line_info", "Till.java:5"), "4")
        LEAF("frame_style", "COMPILER2")
        PRIMITIVE("cents", "normal", "0xfa")
        PRIMITIVE("JL1 ", "invalid", "(nil)")
        OOP("label", LEAF("id", "0") LEAF("name", "java.lang.String") LEAF("string_value", "label"))
        PRIMITIVE("spare", "invalid", "(nil)")));
// clang-format on

static const char *show(const char *scenario, const char *stop, const char *format)
{
    struct outcome outcome = run_shell(TRUESTACK " show " FOLDER "%s.yaml --stop %s --format %s",
                                       scenario, stop, format);
    assert_status(outcome, 0);
    return outcome.out;
}

static void the_reference_is_the_default_and_passes_every_scenario(void **state)
{
    assert_reference_passes("azul", "x86_64");
}

static void it_gives_up_only_between_the_calls_of_compiled_code(void **state)
{
    assert_exact_where_tables_say(FOLDER "compiled.yaml " FOLDER "entry.yaml " FOLDER
                                         "registers.yaml " FOLDER "recursion.yaml");
}

static void each_defect_is_caught(void **state)
{
    static const struct caught_defect defects[] = {
        {"null-is-primitive", "tags", "x86_64", "wrong local", "wrong"},
        {"second-slot", "tags", "x86_64", "wrong local", "wrong"},
        {"size-in-epilogue", "tags", "x86_64", "identity changed", "wrong"},
        {"classifies-raw-slot", "marker", "x86_64", "wrong local", "wrong"},
        {"negative-is-reference", "tags", "x86_64", "wrong local", "wrong"},
        {"range-end", "tags", "x86_64", "wrong local", "wrong"},
        {"dwarf-numbers", "registers", "x86_64", "wrong local", "wrong"},
        {"stops-at-entry", "entry", "x86_64", "stopped early", "cut_short"},
    };
    assert_defects_are_caught("azul", defects, COUNT_OF(defects));
}

static void a_limit_counts_the_frames_that_it_leaves_out(void **state)
{
    struct run run = run_truestack("run " FOLDER "recursion.yaml -u azul:limit=2");
    json_t *test = case_of(run, NULL, NULL, NULL);
    assert_status(run.outcome, 0);
    assert_true(verdict_count(test, "gave_up") > verdict_count(test, "exact"));
}

static void an_interpreted_frame_has_48_bytes_and_tagged_locals_in_its_block(void **state)
{
    const char *map = show("tags", "leaf.body@1", "slots");
    uint64_t sp = slot_address(map, "sp for #1\n");
    assert_int_equal(slot_address(map, "#1 main: method"), sp + 8);
    assert_int_equal(slot_address(map, "#1 main: offsets"), sp + 16);
    assert_int_equal(slot_address(map, "#1 main: bci"), sp + 24);
    assert_int_equal(slot_address(map, "#1 main: return address"), sp + 40);
    assert_int_equal((uint32_t)slot_word(map, "#1 main: bci"), 12);

    uint64_t offsets = slot_word(map, "#1 main: offsets");
    uint64_t locals = (sp & ~0x1fffffUL) | (uint32_t)offsets;
    assert_int_equal(slot_address(map, "local 0, cart"), locals);
    assert_int_equal(slot_address(map, "local 3, cents"), locals + 8UL * 4);
    assert_int_equal(slot_address(map, "marker_3"), locals + 8UL * 3);
    assert_int_equal(slot_word(map, "marker_3"), 0xfffffffe00000000);
    assert_int_equal(slot_word(map, "local 2, change") >> 32, 0xffffffff);
    assert_int_equal(slot_word(map, "local 0, cart") >> 43 & 7, 7);
    assert_int_equal((uint32_t)slot_word(map, "#0 leaf: offsets"), offsets >> 32);
    assert_int_equal(offsets >> 32, (uint32_t)offsets + 8 * 8);
}

static void the_stub_and_the_entry_frame_have_the_offsets_of_the_original(void **state)
{
    const char *map = show("registers", "leaf.body", "slots");
    uint64_t sp = slot_address(map, "sp for #4");
    assert_int_equal(slot_address(map, "sp for #3"), sp - 0x110);
    assert_int_equal(slot_address(map, "#3 register_stub: saved rbx"), sp - 0x18 - 8UL * 3);
    assert_int_equal(slot_address(map, "#3 register_stub: caller_rsi"), sp - 0x18 - 8UL * 6);
    assert_int_equal(slot_address(map, "#3 register_stub: saved r15"), sp - 0x18 - 8UL * 15);

    map = show("entry", "compare.body@1", "slots");
    uint64_t wrapper = slot_word(map, "#1 to_compare: call_wrapper");
    assert_int_equal(slot_address(map, "#1 to_compare: call_wrapper"),
                     slot_address(map, "sp for #1\n") + 64);
    assert_int_equal(slot_address(map, "#1 to_compare: anchor_sp"), wrapper + 32);
    assert_int_equal(slot_word(map, "#1 to_compare: anchor_sp"), slot_address(map, "sp for #3"));
    assert_int_equal(slot_word(map, "#1 to_compare: anchor_pc"),
                     slot_word(map, "#2 qsort: return"));
    assert_int_equal(slot_word(map, "to_main: anchor_sp"), 0);
}

static void the_xml_has_the_layout_of_the_original(void **state)
{
    assert_string_equal(show("tags", "leaf.body@1", "xml"), interpreted_xml);
    assert_string_equal(show("compiled", "gettime@1", "xml"), compiled_xml);
}

static json_t *leaves(const char *xml, const char *tag)
{
    struct outcome outcome = run_shell("python3 tests/helpers/read_leaves.py %s %s", xml, tag);
    assert_status(outcome, 0);
    return json_loads(outcome.out, 0, NULL);
}

static void expat_reads_back_whatever_the_names_contain(void **state)
{
    const char *scenario = scratch_write(
        "names.yaml", "arch: x86_64\n"
                      "functions:\n"
                      "  main:\n"
                      "    frame: azul.interpreted\n"
                      "    method: \"a&b.<init>(]]>%s)V\"\n"
                      "    with: {class: string}\n"
                      "    locals:\n"
                      "      - {name: \"</name><!--%n\\\"'&amp;\", type: reference}\n"
                      "      - \"\\x01\\e\\uFFFE\\uFFFF\"\n"
                      "      - {name: \"x\\r\\n\\t\\u00e9\\U0001F600\\x85\", in_scope: false}\n");
    static const char *const names[] = {"a&b.<init>", "</name><!--%n\"'&amp;", "java.lang.String",
                                        "????", "{x\r\n\t\xc3\xa9\xf0\x9f\x98\x80\xc2\x85}"};
    const char *xml = scratch_path("names.xml");
    assert_status(run_shell(TRUESTACK " show %s --stop main.body --format xml >%s", scenario, xml),
                  0);
    json_t *found = leaves(xml, "name");
    assert_int_equal(json_array_size(found), COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(json_string_value(json_array_get(found, i)), names[i]);
    json_decref(found);
    found = leaves(xml, "signature");
    assert_string_equal(json_string_value(json_array_get(found, 0)), "(]]>%s)V");
    json_decref(found);
    assert_status(run_truestack("run %s", scenario).outcome, 0);
}

static void what_the_model_cannot_hold_is_refused_with_the_cause(void **state)
{
    static const char *const cases[][2] = {
        {"functions: {main: {frame: azul.c1, locals: [{type: reference, value: 8}]}}",
         "give null or none"},
        {"functions: {main: {frame: azul.interpreted, locals: [i], recurse: 2000}}", "has 2 MiB"},
        {"stacks: {other: }\n"
         "functions: {main: {stack: other, calls: f}, f: {frame: azul.interpreted, locals: [i]}}",
         "'f' runs on a named stack"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = run_shell(TRUESTACK " show %s --arch x86_64 --stop main",
                                           scratch_write("refused.yaml", cases[i][0]));
        assert_status(outcome, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}

static void fuzzing_finds_nothing_in_the_reference(void **state)
{
    assert_status(run_fuzz("-u azul --runs 300 -j 1").outcome, 0);
    assert_status(run_fuzz("-u azul --mode stacks --runs 200 -j 1").outcome, 0);
}

static void fuzzing_reduces_a_defect_to_the_null_that_shows_it(void **state)
{
    struct fuzzing fuzzing =
        run_fuzz("-u broken:azul-null-is-primitive --runs 500 --max-findings 1 -j 1");
    assert_short_and_replayable(fuzzing, "broken:azul-null-is-primitive");
    const char *yaml = run_shell("cat %s/*.yaml", fuzzing.folder).out;
    assert_contains(yaml, "frame: azul.interpreted");
    assert_contains(yaml, "type: reference");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_is_the_default_and_passes_every_scenario),
        cmocka_unit_test(it_gives_up_only_between_the_calls_of_compiled_code),
        cmocka_unit_test(each_defect_is_caught),
        cmocka_unit_test(a_limit_counts_the_frames_that_it_leaves_out),
        cmocka_unit_test(an_interpreted_frame_has_48_bytes_and_tagged_locals_in_its_block),
        cmocka_unit_test(the_stub_and_the_entry_frame_have_the_offsets_of_the_original),
        cmocka_unit_test(the_xml_has_the_layout_of_the_original),
        cmocka_unit_test(expat_reads_back_whatever_the_names_contain),
        cmocka_unit_test(what_the_model_cannot_hold_is_refused_with_the_cause),
        cmocka_unit_test(fuzzing_finds_nothing_in_the_reference),
        cmocka_unit_test(fuzzing_reduces_a_defect_to_the_null_that_shows_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
