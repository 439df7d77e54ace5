/* Plug-ins that ask for mapped memory. The host is x86_64. */
#include "helpers/probe.h"

#define CHAIN "scenarios/basics/frame-pointer-chain.yaml"
#define BUILD "-shared -fPIC -O1 -D_GNU_SOURCE -I include"
#define BODY "arch: x86_64\nstop: inner.body\nfunctions: {main: {calls: inner}, inner: {}}\n"

static const char *checker(void)
{
    static const char *path;
    if (!path) {
        path = scratch_path("checker.so");
        assert_status(run_shell("cc " BUILD " tests/programs/mapped_plugin.c -o %s", path), 0);
    }
    return path;
}

static void the_example_answers_as_the_one_with_callbacks_does(void **state)
{
    struct run run = run_truestack("run " CHAIN " -u mapped -u example");
    json_t *mapped = case_of(run, NULL, "x86_64", "mapped");
    assert_true(verdict_count(mapped, "exact") > 0);
    assert_true(json_equal(json_object_get(mapped, "verdicts"),
                           json_object_get(case_of(run, NULL, "x86_64", "example"), "verdicts")));
    assert_string_equal(string_at(case_of(run, NULL, "aarch64", "mapped"), "status"),
                        "unsupported");
}

static void every_page_and_register_is_as_the_callbacks_give_it(void **state)
{
    struct run run = run_truestack("run scenarios/damage scenarios/layout/address-reused.yaml "
                                   "scenarios/signals/stack-overflow.yaml "
                                   "--arch x86_64 --expect safe --max-stops 100 -u %s",
                                   checker());
    assert_status(run.outcome, 0);
    assert_true(number_at(case_of(run, "address-reused.yaml", NULL, NULL), "stops") > 0);
}

static void memory_follows_a_program_that_maps_and_unmaps(void **state)
{
    const char *source = scratch_write(
        "heap.c", "#include <stdlib.h>\n"
                  "__attribute__((noinline)) void mark(char *p) { p[99] = 1; __asm__(\"\" ::: "
                  "\"memory\"); }\n"
                  "int main(void) { for (int i = 1; i < 6; i++) {\n"
                  "  char *p = malloc(i * 70000); mark(p); if (i & 1) free(p); } }\n");
    const char *program = scratch_path("heap");
    assert_status(run_shell("gcc -O1 -static %s -o %s", source, program), 0);
    assert_status(
        run_truestack("run %s --stop mark --expect safe -u %s", program, checker()).outcome, 0);
}

static void the_walker_runs_on_the_guests_stack_if_that_has_room(void **state)
{
    const char *options = formatted("-u %s", checker());
    assert_contains(run_text(BODY, options).outcome.out, "on the guest's stack");
    assert_contains(run_text(BODY "stack: {size: 16384}\n", options).outcome.out,
                    "on a spare stack");
}

static void the_walker_does_not_overwrite_frames_below_an_alternate_stack(void **state)
{
    const char *source = scratch_write(
        "local.c",
        "#include <signal.h>\n#include <unistd.h>\n"
        "void handler(int number) {}\n"
        "int main(void) { char room[16384];\n"
        "  sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, 0);\n"
        "  sigaction(SIGUSR1, &(struct sigaction){{handler}, .sa_flags = SA_ONSTACK}, 0);\n"
        "  return kill(getpid(), SIGUSR1); }\n");
    const char *program = scratch_path("local");
    assert_status(run_shell("gcc -O1 -static %s -o %s", source, program), 0);
    assert_contains(run_truestack("run %s --stop handler -u %s", program, checker()).outcome.out,
                    "on a spare stack");
}

static void its_own_handler_goes_first_and_without_one_a_fault_is_a_crash(void **state)
{
    struct run run = run_text(BODY "damage: [{unreadable: inner.return_address}]\n", "-u mapped");
    json_t *result = case_of(run, NULL, NULL, NULL);
    assert_status(run.outcome, 0);
    assert_int_equal(verdict_count(result, "gave_up"), number_at(result, "stops"));

    run = run_text(BODY, formatted("-u %s:wild", checker()));
    result = case_of(run, NULL, NULL, NULL);
    assert_int_equal(verdict_count(result, "crash"), number_at(result, "stops"));
}

static void hiding_a_whole_page_for_one_word_raises_no_false_alarm(void **state)
{
    const char *text = "arch: x86_64\nstop: inner.body\nexpect: exact\n"
                       "functions: {main: {calls: inner}, inner: {saves: [rbx]}}\n"
                       "damage: [{unreadable: inner.rbx}]\n";
    assert_status(run_text(text, "-u example -u mapped").outcome, 0);
}

static void an_address_that_the_host_cannot_map_makes_the_case_unsupported(void **state)
{
    // A plug-in that got there first.
    const char *source = scratch_write(
        "squatter.c", "#include <sys/mman.h>\n__attribute__((constructor)) static void squat(void)"
                      "{ mmap((void *)0x400000, 4096, 0, MAP_PRIVATE | MAP_ANON, -1, 0); }\n");
    const char *plugin = scratch_path("squatter.so");
    assert_status(run_shell("cc " BUILD " unwinders/example/mapped.c %s -o %s", source, plugin), 0);
    struct run run = run_text(BODY, formatted("-u %s", plugin));
    assert_status(run.outcome, 2);
    assert_contains(string_at(case_of(run, NULL, NULL, NULL), "reason"), "cannot map");
}

static void it_works_in_a_plug_in_built_with_asan(void **state)
{
    const char *plugin = scratch_path("asan.so");
    assert_status(
        run_shell("gcc -fsanitize=address " BUILD " unwinders/example/mapped.c -o %s", plugin), 0);
    assert_status(run_text(BODY, formatted("-u %s", plugin)).outcome, 0);
    assert_status(run_text(BODY "damage: [{cut: every}]\n", formatted("-u %s", plugin)).outcome, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_answers_as_the_one_with_callbacks_does),
        cmocka_unit_test(every_page_and_register_is_as_the_callbacks_give_it),
        cmocka_unit_test(memory_follows_a_program_that_maps_and_unmaps),
        cmocka_unit_test(the_walker_runs_on_the_guests_stack_if_that_has_room),
        cmocka_unit_test(the_walker_does_not_overwrite_frames_below_an_alternate_stack),
        cmocka_unit_test(its_own_handler_goes_first_and_without_one_a_fault_is_a_crash),
        cmocka_unit_test(hiding_a_whole_page_for_one_word_raises_no_false_alarm),
        cmocka_unit_test(an_address_that_the_host_cannot_map_makes_the_case_unsupported),
        cmocka_unit_test(it_works_in_a_plug_in_built_with_asan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
