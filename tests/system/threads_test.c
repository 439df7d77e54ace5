/* Programs with several threads. */
#include "helpers/guest.h"
#include "helpers/report.h"

#include <string.h>

static const char *threaded_program(const char *arch)
{
    return build_with_glibc(arch, "-O2 -D_GNU_SOURCE tests/programs/threads.c");
}

static void threads_futexes_and_timers_behave_as_under_linux(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *program = threaded_program(*arch);
        const char *runner = strcmp(*arch, "x86_64") == 0 ? "" : qemu_for(*arch);
        assert_status(
            run_shell("ulimit -v 8000000; %s %s %s", runner, program, *runner ? "qemu" : ""), 0);
        assert_status(run_shell(TRUESTACK " run %s -u cfi --stop _start+0", program), 0);
    }
}

static void stops_and_findings_are_of_one_thread(void **state)
{
    const char *program = threaded_program("x86_64");
    // Threads 2 to 9 each call add() once.
    struct run run = run_truestack("run %s -u cfi --stop add+0 --thread 3 --thread 9", program);
    assert_int_equal(number_at(case_of(run, NULL, NULL, NULL), "stops"), 2);

    run = run_truestack("run %s -u fp --stop first --thread spinner", program);
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "spin", NULL);
    assert_string_equal(string_at(finding, "thread"), "10 (spinner)");
    assert_contains(string_at(finding, "replay"), "--thread 10 ");
    struct outcome replay = run_shell("%s", string_at(finding, "replay"));
    assert_status(replay, 1);
    assert_contains(replay.out, "1 of 1 stops");

    assert_status(
        run_shell(TRUESTACK " run %s -u cfi --stop await_post --thread fifteen-letters", program),
        0);

    struct outcome absent = run_shell(TRUESTACK " run %s -u cfi --thread spiner", program);
    assert_status(absent, 2);
    assert_contains(absent.err, "no thread 'spiner' runs, only 1 (main), 2, ");
    assert_contains(absent.err, "10 (spinner)");
}

/** The thread and the visit at which the first finding arises. */
static const char *first_failure(const char *arguments)
{
    struct run run = run_truestack("run -u fp %s", arguments);
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), NULL, NULL);
    const char *stop = strstr(string_at(finding, "replay"), "@");
    assert_non_null(stop);
    return formatted("%s, %.*s", string_at(finding, "thread"), (int)strcspn(stop, " "), stop);
}

static void a_scenario_keeps_the_seed_and_the_thread(void **state)
{
    const char *program = threaded_program("x86_64");
    const char *chosen = "--stop pthread_mutex_unlock+0 --thread 3";
    const char *seeded = first_failure(formatted("%s %s --seed 5", program, chosen));
    const char *plain = first_failure(formatted("%s %s", program, chosen));
    assert_string_not_equal(seeded, plain);

    const char *written = scratch_write(
        "seeded.yaml",
        formatted("{program: %s, seed: 5, thread: 3, stop: pthread_mutex_unlock+0}", program));
    assert_string_equal(first_failure(written), seeded);
    assert_string_equal(first_failure(formatted("%s --seed 0", written)), plain);

    const char *reduced = scratch_path("reduced.yaml");
    assert_status(
        run_shell(TRUESTACK " reduce -u fp %s %s --seed 5 --out %s", program, chosen, reduced), 0);
    assert_string_equal(first_failure(reduced), seeded);
}

static struct outcome run_source(const char *source)
{
    const char *text = formatted("#include <pthread.h>\n#include <unistd.h>\n%s\n", source);
    return run_shell(TRUESTACK " run %s -u cfi --stop main+0 2>&1",
                     build_with_glibc("x86_64", scratch_write("source.c", text)));
}

static void a_deadlock_says_who_waits_where(void **state)
{
    struct outcome outcome =
        run_source("pthread_mutex_t mutex;\n"
                   "void *rival(void *p) { pthread_mutex_lock(&mutex); return p; }\n"
                   "void *idle(void *p) { pause(); return p; }\n"
                   "int main() { pthread_t t; pthread_mutex_lock(&mutex);\n"
                   "  for (int i = 0; i < 40; i++) pthread_create(&t, 0, idle, 0);\n"
                   "  pthread_create(&t, 0, rival, 0); return pthread_join(t, 0) + 1; }");
    assert_status(outcome, 2);
    assert_contains(outcome.out, "deadlock");
    assert_contains(outcome.out, "thread 1 (main) in futex at __futex_abstimed_wait");
    assert_contains(outcome.out, "thread 2 and 39 more in pause");
    assert_contains(outcome.out, "thread 42 in futex at __lll_lock_wait");
}

static void too_many_threads_are_refused(void **state)
{
    struct outcome outcome = run_source(
        "void *idle(void *p) { pause(); return p; }\n"
        "int main() { pthread_t t; pthread_attr_t a; pthread_attr_init(&a); static char s[2000][1 "
        "<< 15];\n for (int i = 0; i < 2000; i++) { pthread_attr_setstack(&a, s[i], sizeof *s);\n"
        "  pthread_create(&t, &a, idle, 0); } }");
    assert_status(outcome, 2);
    assert_contains(outcome.out, "limit of 1024 threads");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_futexes_and_timers_behave_as_under_linux),
        cmocka_unit_test(stops_and_findings_are_of_one_thread),
        cmocka_unit_test(a_scenario_keeps_the_seed_and_the_thread),
        cmocka_unit_test(a_deadlock_says_who_waits_where),
        cmocka_unit_test(too_many_threads_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
