/* The harness can fail: each broken walker is caught, with the diagnosis that fits its defect. */
#include "helpers/report.h"

#include <string.h>

#define THREE_FRAMES "scenarios/basics/three-frames.yaml"
#define SAVED_REGISTERS "scenarios/basics/saved-registers.yaml"
#define FRAME_POINTERS "scenarios/basics/frame-pointer-chain.yaml"
#define SEVERAL_CALLS "scenarios/calls/several-calls.yaml"
#define NORETURN "scenarios/calls/noreturn-to-next.yaml"

static const char *const arches[] = {"x86_64", "aarch64", "sparcv9", "riscv64"};

struct mistake {
    const char *name;
    const char *scenario;
    /** NULL where it depends on the rule that the walker picks up by mistake. */
    const char *diagnosis;
    /** NULL for all. */
    const char *arch;
};

static const struct mistake mistakes[] = {
    {"pc-off-by-one", THREE_FRAMES, "pc off by 1", NULL},
    {"no-plus-8", THREE_FRAMES, "pc off by 8", "sparcv9"},
    {"no-bias", THREE_FRAMES, "stack bias missing", "sparcv9"},
    {"no-bias-at-start", THREE_FRAMES, "stack bias missing", "sparcv9"},
    {"repeats-seed", THREE_FRAMES, "frame repeated", "sparcv9"},
    {"wrong-sp", THREE_FRAMES, "wrong sp", NULL},
    {"skips-caller", FRAME_POINTERS, "caller skipped", NULL},
    {"swaps-registers", SAVED_REGISTERS, "wrong register", NULL},
    {"loses-registers", SAVED_REGISTERS, "register lost", NULL},
    {"one-frame", THREE_FRAMES, "stopped early", NULL},
    {"past-root", THREE_FRAMES, "frames past the root", NULL},
    {"drops-root", THREE_FRAMES, "root missing", NULL},
    {"repeats-innermost", THREE_FRAMES, "frame repeated", NULL},
    {"wrong-slot", FRAME_POINTERS, "frame invented", NULL},
    {"no-minus-1", NORETURN, NULL, NULL},
    {"stale-link-register", SEVERAL_CALLS, "frame repeated", "aarch64"},
    {"stale-row", THREE_FRAMES, NULL, NULL},
    {"stale-return-address", SEVERAL_CALLS, "stale slot", NULL},
};

struct misbehaviour {
    const char *name;
    const char *verdict;
    const char *diagnosis;
};

static const struct misbehaviour misbehaviours[] = {
    {"segfault", "crash", "died"},       {"abort", "crash", "died"},
    {"exit", "crash", "died"},           {"exhaust-memory", "hang", "runaway"},
    {"wild-read", "crash", "wild read"}, {"spin", "hang", "runaway"},
    {"sleep", "hang", "runaway"},        {"endless-reads", "hang", "loop"},
    {"endless-frames", "hang", "loop"},
};

static void assert_caught(const struct mistake *mistake, json_t *report_case)
{
    if (!find_finding(report_case, NULL, mistake->diagnosis))
        fail_test("broken:%s was not caught as expected:\n%s", mistake->name,
                  json_dumps(report_case, JSON_INDENT(1)));
    assert_string_equal(string_at(report_case, "status"), "fail");
    json_t *findings = json_object_get(report_case, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        assert_string_equal(string_at(json_array_get(findings, i), "blame"), "unwinder");
}

static void each_mistake_gets_its_diagnosis_where_the_reference_passes(void **state)
{
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const struct mistake *mistake = &mistakes[i];
        const char *unwinder = formatted("broken:%s", mistake->name);
        struct run run =
            run_truestack("run %s -u cfi -u %s --expect full", mistake->scenario, unwinder);
        assert_status(run.outcome, 1);
        for (size_t k = 0; k < COUNT_OF(arches); k++) {
            assert_string_equal(string_at(case_of(run, NULL, arches[k], "cfi"), "status"), "pass");
            if (!mistake->arch || strcmp(mistake->arch, arches[k]) == 0)
                assert_caught(mistake, case_of(run, NULL, arches[k], unwinder));
        }
    }
}

static void signature_bits_are_noticed_in_signed_compiler_output(void **state)
{
    const char *program = scratch_path("signed");
    assert_status(run_shell("aarch64-linux-gnu-gcc -O2 -ffreestanding -nostdlib -static "
                            "-mbranch-protection=pac-ret corpus/bare/start.S "
                            "corpus/bare/recursion.c -o %s",
                            program),
                  0);
    struct run run = run_truestack("run %s -u cfi -u broken:keeps-signature", program);
    assert_string_equal(string_at(case_of(run, NULL, NULL, "cfi"), "status"), "pass");
    assert_caught(&(struct mistake){"keeps-signature", program, "signature bits left in", NULL},
                  case_of(run, NULL, NULL, "broken:keeps-signature"));
}

static void a_defect_that_needs_provoking_does_no_harm_in_ordinary_code(void **state)
{
    static const char *const dormant[] = {
        "phantom-seed",        "no-vector-length",     "cache-drops-signing",
        "cache-drops-signal",  "signal-minus-1",       "signal-drops-link-register",
        "signal-stale-window", "signal-stale-scratch", "no-cycle-check",
        "leaf-at-any-depth",   "sp-must-grow",         "pc-must-change",
        "last-segment",        "unchecked-pc",         "stops-at-gap",
        "credulous-scan",      "invents-caller"};
    for (size_t i = 0; i < COUNT_OF(dormant); i++) {
        struct run run = run_truestack(
            "run " THREE_FRAMES " " SAVED_REGISTERS " " SEVERAL_CALLS " -u broken:%s", dormant[i]);
        assert_status(run.outcome, 0);
    }
}

/** A leaf has no prologue, so the stack has three frames at just its instructions. */
static const char *short_scenario(void)
{
    return scratch_write("short.yaml", "arch: x86_64\n"
                                       "functions:\n"
                                       "  main: {calls: leaf}\n"
                                       "  leaf: {frame: leaf}\n");
}

static json_int_t reference_stops(const char *options)
{
    struct run run = run_truestack("run %s %s", short_scenario(), options);
    return number_at(case_of(run, NULL, NULL, NULL), "stops");
}

static void misbehaving_costs_only_the_stops_where_it_happens(void **state)
{
    json_int_t all = reference_stops("");
    json_int_t in_leaf = reference_stops("--stop leaf");
    assert_in_range(in_leaf, 1, all - 1);
    for (size_t i = 0; i < COUNT_OF(misbehaviours); i++) {
        const struct misbehaviour *expected = &misbehaviours[i];
        struct run run =
            run_truestack("run %s -u broken:%s --timeout 0.2", short_scenario(), expected->name);
        assert_status(run.outcome, 1);
        json_t *report_case = case_of(run, NULL, NULL, NULL);
        assert_int_equal(verdict_count(report_case, expected->verdict), in_leaf);
        assert_int_equal(verdict_count(report_case, "exact"), all - in_leaf);
        finding_of(report_case, NULL, expected->diagnosis);
    }
}

static void misbehaving_at_every_stop_still_ends_with_a_report(void **state)
{
    for (size_t i = 0; i < COUNT_OF(misbehaviours); i++) {
        const struct misbehaviour *expected = &misbehaviours[i];
        struct run run = run_truestack(
            "run " THREE_FRAMES " --arch x86_64 -u broken:%s-always --timeout 0.2", expected->name);
        assert_status(run.outcome, 1);
        json_t *report_case = case_of(run, NULL, NULL, NULL);
        assert_true(verdict_count(report_case, expected->verdict) > 0);
        assert_int_equal(verdict_count(report_case, "exact"), 0);
    }
}

static void a_walker_that_prints_passes_and_stays_out_of_the_report(void **state)
{
    struct run run = run_truestack("run " THREE_FRAMES " -u broken:print -u broken:print-always");
    assert_status(run.outcome, 0);
    assert_lacks(run.outcome.out, "debug: walked");
}

static void broken_needs_the_name_of_a_defect(void **state)
{
    assert_status(run_shell(TRUESTACK " run " THREE_FRAMES " -u broken"), 2);
    assert_status(run_shell(TRUESTACK " run " THREE_FRAMES " -u broken:abort-never"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_gets_its_diagnosis_where_the_reference_passes),
        cmocka_unit_test(signature_bits_are_noticed_in_signed_compiler_output),
        cmocka_unit_test(a_defect_that_needs_provoking_does_no_harm_in_ordinary_code),
        cmocka_unit_test(misbehaving_costs_only_the_stops_where_it_happens),
        cmocka_unit_test(misbehaving_at_every_stop_still_ends_with_a_report),
        cmocka_unit_test(a_walker_that_prints_passes_and_stays_out_of_the_report),
        cmocka_unit_test(broken_needs_the_name_of_a_defect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
