/* Scenarios that must be refused, each with its place and its cause. */
#include "helpers/test.h"

#include "harness/scenario/node.h"
#include "harness/scenario/scenario.h"
#include "support/text.h"

#include <string.h>

/** "LINE:COLUMN: MESSAGE". */
static const char *refusal(const char *text)
{
    struct scenario scenario;
    struct error error;
    if (scenario_parse(&scenario, "s", (const uint8_t *)text, strlen(text), &error))
        fail_test("accepted: %.200s", text);
    scenario_deinit(&scenario);
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_int_equal(error.where[0], 's');
    return error.where[1] ? formatted("%s: %s", error.where + 2, error.message)
                          : formatted("%s", error.message);
}

#define assert_refused(text, message) assert_string_equal(refusal(text), message)
/** `text` is the value of function f, and begins at 2:6. */
#define assert_function_refused(text, message) assert_refused("functions:\n  f: " text, message)
/** `text` begins line 2 of a scenario that is otherwise sound. */
#define assert_key_refused(text, message) assert_refused("functions: {main: }\n" text, message)

static void bad_yaml_is_located(void **state)
{
    assert_refused("# nothing\n", "the file holds no scenario");
    assert_refused("- a\n",
                   "1:1: not a scenario: expected keys and values, such as 'functions: ...'");
    assert_refused("functions:\n\tf:\n",
                   "2:1: this line is indented with a tab; YAML needs spaces");
    assert_function_refused("{size: 1\n", "3:1: bad YAML: did not find expected ',' or '}' (while "
                                          "parsing a flow mapping at 2:6)");
    assert_refused("```yaml\nabout: a", "1:1: remove this Markdown code fence");
    assert_refused("about:\xc2\xa0x\nstop: f",
                   "1:7: this is a no-break space; YAML needs an ordinary one");
    assert_key_refused("about: \xff", "2:8: not UTF-8 text: invalid leading UTF-8 octet");
    assert_key_refused("about: \"a\\0b\"", "2:8: text cannot contain a NUL character");
    assert_key_refused("---\nabout: b",
                       "2:1: a second document begins here; a file holds one scenario");
    assert_key_refused("[a]: b", "2:1: a key cannot be a list or a mapping");
    assert_key_refused(
        "about: !include x",
        "2:8: the tag '!include' means nothing here; quote text that begins with '!'");
    assert_key_refused("stop: &a [*a]",
                       "2:11: no finished value above this alias has the anchor '&a'");
}

static void keys_must_be_known_single_and_compatible(void **state)
{
    assert_key_refused("stpo: f", "2:1: unknown key 'stpo'; did you mean 'stop'?");
    assert_key_refused("expect: {zzz: 1}", "2:10: unknown key 'zzz'; expected frames");
    assert_function_refused("{size: 1, Size: 2}",
                            "2:16: 'Size' is repeated; it was first given at 2:7");
    assert_function_refused("{<<: {size: 1, size: 2}}",
                            "2:21: 'size' is repeated; it was first given at 2:12");
    assert_function_refused("{<<: 3}", "2:11: '<<' needs keys and values, not '3'");
    assert_function_refused("{tail_call: f, noreturn_call: f}",
                            "2:21: give 'tail_call' or 'noreturn_call', not both");
    assert_key_refused("program: a.out", "2:1: give 'functions' or 'program', not both");
    assert_key_refused("args: a", "2:1: 'args' goes only with 'program'");
    assert_refused("about: a", "1:1: a scenario needs 'functions' or 'program'");
    assert_key_refused("known: {why: a}",
                       "2:8: a known finding needs 'in', the function that it belongs to");
}

static void a_newer_format_is_reported_before_its_new_keys(void **state)
{
    assert_refused("novelty: 1\nformat: 2", "2:9: this scenario has format 2, but this truestack "
                                            "reads format 1; it needs a newer truestack");
}

static void doubtful_numbers_are_not_guessed(void **state)
{
    assert_function_refused("{size: 010}", "2:13: size: '010' could be octal or decimal; drop the "
                                           "leading zero, or write hex with 0x");
    assert_function_refused("{size: 1.5}", "2:13: size: '1.5' is not a whole number");
    assert_function_refused(
        "{size: 4k}",
        "2:13: size: '4k' has a unit; write the number in full, such as 4096 or 0x1000");
    assert_function_refused("{size: '4,096'}",
                            "2:13: size: '4,096' has a separator; write the digits alone");
    assert_function_refused("{size: 4,096}",
                            "2:15: a comma splits '4,096' in two; write the digits alone");
    assert_function_refused("{saves: -1}", "2:14: saves: '-1' is negative");
    assert_function_refused("{size: 0x100001}",
                            "2:13: size: '0x100001' is above the limit of 1048576");
    assert_function_refused("{recurse: 4294967297}",
                            "2:16: recurse: '4294967297' is above the limit of 100000");
    assert_key_refused("known: {in: main, diagnosis: pc off by 0}",
                       "2:30: pc off by '0' is no distance; write N for any");
}

static void slips_of_punctuation_are_named(void **state)
{
    assert_function_refused("{size:16}", "2:7: 'size:16' needs a space after the colon");
    assert_function_refused("\n    size:16", "3:5: 'size:16' needs a space after the colon");
    assert_function_refused("\n    calls: a, b",
                            "3:12: a list needs brackets: write 'calls: [a, b]'");
    assert_function_refused("{calls: a, b}", "2:17: a comma ends the value before 'b'; write a "
                                             "list as [a, b], and put text in quotes");
    assert_function_refused("\n  size: 16", "3:3: 'size' stands where a function's name should; "
                                            "indent it under its function");
    assert_refused("program: a\nargs: b c",
                   "2:7: 'b c' could be one argument or several; quote it, or write a list");
}

static void values_must_have_the_right_type_and_spelling(void **state)
{
    assert_function_refused("leaf", "2:6: 'f' needs keys and values, not 'leaf'");
    assert_function_refused("{size: [1]}", "2:13: 'size' needs a number, not a list");
    assert_function_refused("{size: ~}", "2:13: 'size' has no value; it needs a number");
    assert_function_refused("{calls: {a: b}}", "2:15: unknown key 'a'; expected load or unload");
    assert_function_refused("{frame: laef}",
                            "2:14: 'frame' cannot be 'laef'; did you mean 'leaf'?");
    assert_function_refused("{record: middle}",
                            "2:15: 'record' cannot be 'middle'; expected bottom or top");
    assert_function_refused(
        "{saves: [rbxx]}",
        "2:15: no architecture has a callee-saved register 'rbxx'; did you mean 'rbx'?");
    assert_key_refused(
        "arch: mips",
        "2:7: unknown architecture 'mips'; expected x86_64, aarch64, sparcv9, riscv64 or arm");
    assert_key_refused("arch: [amd64, x86_64]", "2:15: x86_64 is listed twice");
    assert_key_refused("stop: []", "2:7: 'stop' is empty; fill it in or leave it out");
    assert_key_refused("stop: main@0", "2:7: bad stop 'main@0': visits count from 1");
    assert_key_refused("expect: [main]",
                       "2:9: 'expect' needs a level or {frames: [...]}, not a list");
}

static void function_names_must_serve_as_symbols_and_stops(void **state)
{
    assert_refused("functions: {Every: }",
                   "1:13: 'Every' cannot name a function: it is a keyword of 'stop'");
    assert_refused("functions: {f.body: }", "1:13: 'f.body' cannot name a function: use letters, "
                                            "digits and '_', and do not begin with a digit");
    assert_contains(refusal("functions: {0x10: }"), "'0x10' cannot name a function");
    assert_contains(refusal("functions: {_start: }"), "truestack supplies it");
    assert_refused("functions: {}", "1:12: 'functions' needs at least one function");
}

static void every_function_named_must_exist_once(void **state)
{
    assert_key_refused("known: {in: Main}",
                       "2:13: there is no function 'Main'; did you mean 'main'?");
    assert_key_refused("expect: {frames: [main, start]}",
                       "2:25: there is no function 'start'; did you mean '_start'?");
    assert_contains(refusal("functions:\n  f: {calls: gone}"), "2:14: ");
    assert_contains(refusal("functions:\n  f:\n  f:"), "3:3: ");
}

static void input_past_a_limit_is_refused(void **state)
{
    assert_refused(formatted("%*s", YAML_SIZE_LIMIT + 1, ""),
                   "the file has 16777217 bytes; the limit is 16 MiB");

    struct text text = {0};
    for (int i = 0; i < 1000000; i++)
        text_add(&text, "[");
    assert_refused(text.bytes, "1:33: nested more than 32 levels deep");

    text.length = 0;
    text_add(&text, "a0: &a0 [x]\n");
    for (int i = 0; i < 40; i++)
        text_add(&text, "a%d: &a%d [*a%d, *a%d]\n", i + 1, i + 1, i, i);
    assert_contains(refusal(text.bytes), "more than 4000000 values, counting each alias");

    text.length = 0;
    text_add(&text, "functions:\n");
    for (int i = 0; i <= FUNCTION_LIMIT; i++)
        text_add(&text, "  f%d:\n", i);
    assert_refused(text.bytes, "2:3: 100001 functions; the limit is 100000");
    text_deinit(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_yaml_is_located),
        cmocka_unit_test(keys_must_be_known_single_and_compatible),
        cmocka_unit_test(a_newer_format_is_reported_before_its_new_keys),
        cmocka_unit_test(doubtful_numbers_are_not_guessed),
        cmocka_unit_test(slips_of_punctuation_are_named),
        cmocka_unit_test(values_must_have_the_right_type_and_spelling),
        cmocka_unit_test(function_names_must_serve_as_symbols_and_stops),
        cmocka_unit_test(every_function_named_must_exist_once),
        cmocka_unit_test(input_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
