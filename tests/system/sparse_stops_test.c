/* `stop: first` and --module, for runs that are too long to walk everywhere. */
#include "helpers/guest.h"
#include "helpers/probe.h"

#include "harness/run/module_filter.h"

/** It runs 3 + 3 * 3 + 2 instructions of main, and each of f's two 4 times. */
static const char *const looping =
    "arch: x86_64\n"
    "functions:\n"
    "  main: {asm: \"push %rbx; .cfi_adjust_cfa_offset 8; .cfi_offset %rbx, -16; mov $3, %ebx;\n"
    "    call f; again: call f; dec %ebx; jnz again;\n"
    "    pop %rbx; .cfi_adjust_cfa_offset -8; .cfi_restore %rbx; ret\"}\n"
    "  f: {asm: \"nop; ret\"}\n";

static const char *const with_libraries = "arch: x86_64\n"
                                          "modules: {one: {}, two: {}, idle: {}}\n"
                                          "functions:\n"
                                          "  main: {calls: [a, b, a]}\n"
                                          "  a: {module: one, size: 32}\n"
                                          "  b: {module: two, calls: a}\n"
                                          "  unused: {module: idle}\n";

static json_int_t stops_with(const char *text, const char *options)
{
    struct run run = run_text(text, options);
    assert_status(run.outcome, 0);
    return number_at(case_of(run, NULL, NULL, NULL), "stops");
}

static const char *error_with(const char *text, const char *options)
{
    struct run run = run_text(text, options);
    assert_status(run.outcome, 2);
    return string_at(case_of(run, NULL, NULL, NULL), "reason");
}

static void first_leaves_out_every_later_visit(void **state)
{
    json_int_t later_visits = 2 * 3 + 3 * 2;
    json_int_t expected = stops_with(looping, "") - later_visits;
    assert_int_equal(stops_with(looping, "--stop first"), expected);
    assert_int_equal(stops_with(formatted("%sstop: first\n", looping), ""), expected);
    assert_int_equal(stops_with(looping, "--stop first --stop f"), expected + 6);
}

static void first_counts_from_where_the_stops_begin(void **state)
{
    const char *from = "--from main.again";
    json_int_t later_visits = 2 * 3 + 2 * 2;
    assert_int_equal(stops_with(looping, formatted("%s --stop first", from)),
                     stops_with(looping, from) - later_visits);
}

static void a_function_that_is_called_first_keeps_its_name(void **state)
{
    const char *text = "arch: x86_64\nfunctions:\n  main: {calls: first}\n"
                       "  first: {asm: \"nop; nop; ret\"}\n";
    assert_int_equal(stops_with(text, "--stop first"), 3);
    assert_int_equal(stops_with(text, "--stop FIRST"), stops_with(text, ""));
}

static void another_module_at_the_same_address_has_first_visits_of_its_own(void **state)
{
    const char *text = "arch: x86_64\n"
                       "modules: {one: {loaded: false}, two: {loaded: false, at: one}}\n"
                       "functions:\n"
                       "  main: {calls: [{load: one}, a, {unload: one}, {load: two}, b, {unload: "
                       "two}, {load: one}, a]}\n"
                       "  a: {module: one}\n"
                       "  b: {module: two}\n";
    assert_int_equal(stops_with(text, "--stop first --module one --module two"),
                     stops_with(text, "--stop a") / 2 + stops_with(text, "--stop b"));
}

static void a_module_has_the_stops_of_its_functions(void **state)
{
    json_int_t in_a = stops_with(with_libraries, "--stop a");
    json_int_t in_b = stops_with(with_libraries, "--stop b");
    assert_int_equal(stops_with(with_libraries, "--module one"), in_a);
    assert_int_equal(stops_with(with_libraries, "--module one --module two"), in_a + in_b);
    assert_int_equal(stops_with(with_libraries, "--module one --stop first"), in_a / 3);
    assert_int_equal(stops_with(with_libraries, "--module one --from b"), in_a / 3 * 2);
    assert_int_equal(stops_with(with_libraries, "--module two --stop a@1..a@3"), in_b);
}

static void a_module_that_gives_no_stop_is_an_error(void **state)
{
    assert_contains(error_with(with_libraries, "--module one --module tow"), "did you mean 'two'");
    assert_contains(error_with(with_libraries, "--module idle --stop first"),
                    "no stop is in a chosen module");
    assert_contains(error_with(with_libraries, "--module one --stop a --stop b"),
                    "'b' is never reached in a chosen module");
}

static void modules_go_by_their_short_names_and_no_others(void **state)
{
    static const struct {
        const char *path;
        const char *names[6];
        const char *others[4];
    } cases[] = {
        {"/lib/libc.so.6", {"libc", "libc.so", "libc.so.6", "/lib/libc.so.6"}, {"lib", "libc.s"}},
        {"/lib/libcrypt.so.1", {"libcrypt"}, {"libc"}},
        {"/lib/libc-client.so.2007e", {"libc-client"}, {"libc"}},
        {"/lib/libm-2.31.so", {"libm"}, {"libm-2.3"}},
        {"/usr/bin/python3.11", {"python", "python3", "python3.11"}, {"python3.1", "py"}},
        {"/lib64/ld-linux-x86-64.so.2", {"ld", "ld.so", "ld-linux"}, {"libc"}},
        {"/lib/ld-musl-x86_64.so.1", {"ld.so", "libc"}, {"ld-linux"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct module module = {.name = cases[i].path, .arch = arches[0]};
        for (const char *const *name = cases[i].names; *name; name++)
            assert_true(module_is_called(&module, *name));
        for (const char *const *name = cases[i].others; *name; name++)
            assert_false(module_is_called(&module, *name));
    }
}

static void a_replay_shows_the_finding_again(void **state)
{
    struct run run = run_text(with_libraries, "-u fp --module one --stop first");
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "a", NULL);
    struct outcome again = run_shell("%s", string_at(finding, "replay"));
    assert_status(again, 1);
    assert_contains(again.out, string_at(finding, "diagnosis"));
}

/** By the third call, every instruction on the way to the stop has been ignored before. */
static void a_lone_stop_has_the_slots_that_it_has_among_all_the_others(void **state)
{
    const char *path = scratch_write("thrice.yaml", "functions:\n"
                                                    "  main: {calls: [f, f, f]}\n"
                                                    "  f: {frame: fp, saves: 3, calls: g}\n"
                                                    "  g: {frame: sp, saves: 2, calls: h}\n"
                                                    "  h: {}\n");
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *show = formatted(TRUESTACK " show %s --arch %s --format slots", path, *arch);
        struct outcome lone = run_shell("%s --stop h+0x0@3", show);
        assert_status(lone, 0);
        assert_string_equal(lone.out, run_shell("%s --stop every --only h+0x0@3", show).out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_leaves_out_every_later_visit),
        cmocka_unit_test(first_counts_from_where_the_stops_begin),
        cmocka_unit_test(a_function_that_is_called_first_keeps_its_name),
        cmocka_unit_test(another_module_at_the_same_address_has_first_visits_of_its_own),
        cmocka_unit_test(a_module_has_the_stops_of_its_functions),
        cmocka_unit_test(a_module_that_gives_no_stop_is_an_error),
        cmocka_unit_test(modules_go_by_their_short_names_and_no_others),
        cmocka_unit_test(a_replay_shows_the_finding_again),
        cmocka_unit_test(a_lone_stop_has_the_slots_that_it_has_among_all_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
