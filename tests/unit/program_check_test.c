/* What the builder refuses, and what it says. */
#include "helpers/program.h"
#include "helpers/test.h"

#include "emulated/synth/synthesise.h"

#define AT_LINE(string, line)                                                                      \
    {                                                                                              \
        (string),                                                                                  \
        {                                                                                          \
            "case.yaml", (line), 5                                                                 \
        }                                                                                          \
    }

static void assert_refused(const struct program *program, const char *where, const char *message)
{
    struct error error;
    assert_false(program_check(program, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, message);
    assert_string_equal(error.where, where);
}

static bool builds(const struct program *program, const char *arch, struct error *error)
{
    assert_true(program_check(program, error));
    struct image image;
    bool ok = synthesise(program, arch_by_name(arch), default_layout_of(arch_by_name(arch)), &image,
                         error);
    image_deinit(&image);
    return ok;
}

static void a_missing_function_gets_a_suggestion(void **state)
{
    assert_refused(PROGRAM({NAME("main"), CALLS(AT_LINE("prase", 3))}, {.name = NAME("parse")}),
                   "case.yaml:3:5", "there is no function 'prase'; did you mean 'parse'?");
    assert_refused(PROGRAM({NAME("main"), .tail_call = AT_LINE("gone", 4)}), "case.yaml:4:5",
                   "there is no function 'gone'");
}

static void a_repeated_function_is_refused_at_its_second_definition(void **state)
{
    assert_refused(
        PROGRAM({.name = AT_LINE("f", 2)}, {.name = NAME("g")}, {.name = AT_LINE("f", 9)}),
        "case.yaml:9:5", "'f' is defined twice");
}

static void the_entry_point_can_be_neither_defined_nor_called(void **state)
{
    assert_refused(PROGRAM({.name = AT_LINE("_start", 2)}), "case.yaml:2:5", "another name");
    assert_refused(PROGRAM({NAME("f"), CALLS(NAME("_start"))}), "", "cannot be called");
}

static void a_cycle_points_to_recurse(void **state)
{
    assert_refused(PROGRAM({NAME("f"), CALLS(AT_LINE("f", 2))}), "case.yaml:2:5",
                   "'f' calls itself without end; use 'recurse'");
    assert_refused(
        PROGRAM({NAME("f"), CALLS(NAME("g"))}, {NAME("g"), .tail_call = AT_LINE("f", 7)}),
        "case.yaml:7:5", "'g' calls 'f', which leads back to it");
}

static void a_leaf_may_only_make_a_tail_call(void **state)
{
    const struct function g = {.name = NAME("g")};
    assert_refused(PROGRAM({NAME("f"), SHAPE_LEAF, CALLS(AT_LINE("g", 3))}, g), "case.yaml:3:5",
                   "'f' is a leaf, so it cannot call 'g'");
    assert_refused(PROGRAM({NAME("f"), SHAPE_LEAF, .noreturn_call = NAME("g")}, g), "",
                   "cannot call 'g'");
    assert_refused(PROGRAM({NAME("f"), SHAPE_LEAF, .recurse = 1}), "", "cannot recurse");
    struct error error;
    assert_true(program_check(PROGRAM({NAME("f"), SHAPE_LEAF, .tail_call = NAME("g")}, g), &error));
}

static void a_function_has_one_ending(void **state)
{
    assert_refused(PROGRAM({NAME("f"), .tail_call = NAME("g"), .noreturn_call = NAME("g")},
                           {.name = NAME("g")}),
                   "", "both 'tail_call' and 'noreturn_call'");
}

static void limits_are_stated(void **state)
{
    assert_refused(&(struct program){0}, "", "at least one function");
    assert_refused(PROGRAM({NAME("f"), .size = FRAME_SIZE_LIMIT + 1}), "", "the limit is 1048576");
    assert_refused(PROGRAM({NAME("f"), .recurse = RECURSE_LIMIT + 1}), "", "the limit is 100000");

    struct error error;
    assert_false(builds(PROGRAM({NAME("f"), .size = 1 << 20, .recurse = 1024}), "x86_64", &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_string_equal(error.message,
                        "a call to 'f' needs 1026 MiB of stack; the limit is 1024 MiB");
}

static void a_register_that_no_architecture_saves_is_bad_input(void **state)
{
    assert_refused(PROGRAM({NAME("f"), SAVES(AT_LINE("rxb", 3))}), "case.yaml:3:5",
                   "did you mean 'rbx'?");
    assert_refused(PROGRAM({NAME("f"), SAVES(NAME("rax"))}), "", "'rax' is not a callee-saved");
    assert_refused(PROGRAM({NAME("f"), SAVES(NAME("d8"), AT_LINE("V8", 4))}), "case.yaml:4:5",
                   "'f' saves v8 twice");
}

static void another_architectures_register_is_unsupported(void **state)
{
    const struct program *program =
        PROGRAM({NAME("f"), SAVES(NAME("x19"), NAME("D9"), NAME("lr"))});
    struct error error;
    assert_true(builds(program, "aarch64", &error));
    assert_false(builds(program, "sparcv9", &error));
    assert_int_equal(error.kind, ERROR_UNSUPPORTED);
    assert_string_equal(error.message, "sparcv9 has no callee-saved register 'x19'");
}

static void the_longest_chain_builds_and_one_more_function_is_refused(void **state)
{
    struct arena arena = {0};
    struct function *functions = arena_allocate(&arena, FUNCTION_LIMIT + 1, sizeof *functions);
    for (size_t i = 0; i <= FUNCTION_LIMIT; i++) {
        functions[i].name.text = arena_format(&arena, "f%zu", i);
        if (i + 1 < FUNCTION_LIMIT) {
            functions[i].calls = &functions[i + 1].name;
            functions[i].call_count = 1;
        }
    }
    struct error error;
    assert_true(builds(&(struct program){.functions = functions, .function_count = FUNCTION_LIMIT},
                       "aarch64", &error));
    assert_refused(&(struct program){.functions = functions, .function_count = FUNCTION_LIMIT + 1},
                   "", "100001 functions");
    arena_deinit(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_function_gets_a_suggestion),
        cmocka_unit_test(a_repeated_function_is_refused_at_its_second_definition),
        cmocka_unit_test(the_entry_point_can_be_neither_defined_nor_called),
        cmocka_unit_test(a_cycle_points_to_recurse),
        cmocka_unit_test(a_leaf_may_only_make_a_tail_call),
        cmocka_unit_test(a_function_has_one_ending),
        cmocka_unit_test(limits_are_stated),
        cmocka_unit_test(a_register_that_no_architecture_saves_is_bad_input),
        cmocka_unit_test(another_architectures_register_is_unsupported),
        cmocka_unit_test(the_longest_chain_builds_and_one_more_function_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
