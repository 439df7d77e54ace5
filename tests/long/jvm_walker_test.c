/* The reference walker, which is the default, at the first visit to each instruction that a real
 * JVM generates. */
#include "helpers/jvms.h"
#include "helpers/report.h"

static void hotspot_is_never_wrong_and_nearly_always_exact(void **state)
{
    allow_commands(900);
    const char *report = scratch_path("report.json");
    struct run run = {
        .outcome = run_shell("cd '%s' && set -f && " TRUESTACK
                             " run %s --from ExerciseMonitors.main --module generated --stop first "
                             "--json '%s' -- " EXERCISE_FLAGS " -cp . ExerciseMonitors",
                             compile_java("ExerciseMonitors"), jvm_command(*state), report)};
    run.json = json_load_file(report, 0, NULL);
    assert_true(run.outcome.status <= 1);
    json_t *result = case_of(run, NULL, NULL, NULL);
    assert_string_equal(string_at(result, "unwinder"), "hotspot");
    json_int_t exact = verdict_count(result, "exact");
    json_int_t stops = number_at(result, "stops");
    print_message("%lld of %lld are exact\n", exact, stops);
    if (exact + verdict_count(result, "gave_up") != stops || 100 * exact < 99 * stops)
        fail_test("%s", run.outcome.out);
    json_decref(run.json);
}

int main(int argc, char **argv)
{
    return run_for_each_jvm(hotspot_is_never_wrong_and_nearly_always_exact, argv[1]);
}
