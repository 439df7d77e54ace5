/* The tables of scenario keys. */
#include "harness/scenario/functions.h"
#include "harness/scenario/keys.h"
#include "harness/scenario/writer.h"
#include "helpers/test.h"

#include <string.h>

enum {
    TABLE_LIMIT = 64
};

static void assert_is_key(const struct key *keys, const char *name)
{
    if (name && !key_named(keys, name))
        fail_test("a row names '%s', which its table lacks", name);
}

static void assert_well_formed(const struct key *keys, const struct key *key)
{
    assert_true(key - keys < KEY_LIMIT);
    assert_ptr_equal(key_named(keys, key->name), key);
    assert_true(key->help && key->help[strlen(key->help) - 1] == '.');
    assert_true(key->read || key->field.size);
    assert_is_key(keys, key->needs);
    assert_is_key(keys, key->excludes);
    assert_is_key(keys, key->unless);
    for (const char *rest = key->after; rest && *rest; rest += strspn(rest, " ")) {
        size_t length = strcspn(rest, " ");
        assert_is_key(keys, formatted("%.*s", (int)length, rest));
        rest += length;
    }
}

static void every_key_has_help_and_a_place_and_names_only_keys_of_its_table(void **state)
{
    const struct key *tables[TABLE_LIMIT] = {scenario_keys, function_table()};
    size_t count = 2;
    for (size_t i = 0; i < count; i++) {
        for (const struct key *key = tables[i]; key->name; key++) {
            assert_well_formed(tables[i], key);
            assert_true(count < TABLE_LIMIT);
            if (key->keys)
                tables[count++] = key->keys;
        }
    }
    assert_true(count > 15);
}

static void read_by_reversed(const struct key *keys, const char *yaml, struct arena *arena,
                             void *target)
{
    struct key reversed[KEY_LIMIT + 1] = {0};
    size_t count = 0;
    while (keys[count].name)
        count++;
    for (size_t i = 0; i < count; i++)
        reversed[i] = keys[count - 1 - i];
    struct error error;
    struct reader reader = {.arena = arena, .error = &error};
    const struct node *root = NULL;
    if (!node_parse(&root, arena, "a.yaml", (const uint8_t *)yaml, strlen(yaml), &error) ||
        !read_keys(&reader, root, reversed, target))
        fail_test("%s", error.message);
}

static void the_order_of_a_table_does_not_change_what_is_read(void **state)
{
    struct scenario scenario = {0};
    read_by_reversed(
        scenario_keys,
        "{program: a.so, call: f, args: [1, 2], stack: {size: 4096}, functions: {g: {}}, "
        "signal: {at: f, handler: g, walk_from: handler}, walk_from: context, damage: {cut: 8}, "
        "expect: safe}",
        &scenario.arena, &scenario);
    assert_int_equal(scenario.call.arg_count, 2);
    assert_int_equal(scenario.program.stack_size, 4096);
    assert_int_equal(scenario.program.handler_count, 1);
    assert_true(scenario.signals.walks_from_context);
    assert_int_equal(scenario.level, LEVEL_SAFE);

    struct function function = {0};
    read_by_reversed(function_table(),
                     "{frame: maxine.opt, with: {parameters: 3}, bci: 7, inlined: inner}",
                     &scenario.arena, &function);
    assert_int_equal(function.options[0], 3);
    assert_int_equal(function.scope_count, 2);
    assert_int_equal(function.scopes[0].bci, 7);
    scenario_deinit(&scenario);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_has_help_and_a_place_and_names_only_keys_of_its_table),
        cmocka_unit_test(the_order_of_a_table_does_not_change_what_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
