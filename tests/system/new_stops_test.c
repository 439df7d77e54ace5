/* `stop: new`, against a reckoning that spells out the whole true chain at every instruction. */
#include "helpers/guest.h"
#include "helpers/probe.h"

#include "harness/run/loaded_scenario.h"

#include <string.h>

/** f is called three times from one place. */
static const char *const looping =
    "arch: x86_64\n"
    "functions:\n"
    "  main: {asm: \"push %rbx; .cfi_adjust_cfa_offset 8; .cfi_offset %rbx, -16; mov $3, %ebx;\n"
    "    1: call f; dec %ebx; jnz 1b; pop %rbx; .cfi_adjust_cfa_offset -8; .cfi_restore %rbx; "
    "ret\"}\n"
    "  f: {asm: \"nop; ret\"}\n";

enum {
    /** Two more times: call, nop, ret, dec, jnz. */
    LOOPING_REPEATS = 10
};

struct reckoning {
    json_t *chains;
    json_int_t instructions;
    /** The pc of each new stop, in order. */
    struct text pcs;
};

static void reckon_trace(void *context, struct trace *trace)
{
    struct reckoning *reckoning = context;
    struct truth truth = {0};
    for (size_t i = 0; i < trace->count; i++) {
        if (!trace->steps[i].is_stop)
            continue;
        struct snapshot snapshot;
        struct text chain = {0};
        trace_seek(trace, i, &snapshot);
        truth_collect(&truth, &snapshot, CHAIN_OF_CALLS);
        for (size_t k = 0; k < truth.frames.count; k++) {
            const struct true_frame *frame = truth.frames.items[k].frame;
            const struct module *module =
                memory_module_at(snapshot.map, frame->pc - !frame->interrupted);
            text_add(&chain, "%lx %d %p,", frame->pc, !frame->interrupted, (const void *)module);
        }
        if (!json_object_get(reckoning->chains, chain.bytes))
            text_add(&reckoning->pcs, "%lx ", snapshot.pc);
        json_object_set_new(reckoning->chains, chain.bytes, json_null());
        reckoning->instructions++;
        text_deinit(&chain);
    }
    truth_deinit(&truth);
}

static struct reckoning reckon(const char *path, const char *arch)
{
    struct stop_spec every = {.kind = STOP_EVERY, .text = "every"};
    struct settings settings = {.stops = {&every, 1, 1},
                                .instruction_limit = DEFAULT_INSTRUCTION_LIMIT};
    struct reckoning reckoning = {.chains = json_object()};
    struct scenario scenario;
    struct loaded_scenario loaded;
    struct error error;
    if (!read_scenario_or_program(&scenario, path, &error) ||
        !loaded_scenario_init(&loaded, &scenario, arch_by_name(arch), &settings, &error) ||
        !loaded_scenario_record(&loaded, reckon_trace, &reckoning, &error))
        fail_test("%s: %s", path, error.message);
    loaded_scenario_deinit(&loaded);
    scenario_deinit(&scenario);
    return reckoning;
}

/** With `is_native`, the probe shows that the very same stops are walked. Returns the repeats. */
static json_int_t assert_as_reckoned(const char *path, const char *arch, bool is_native)
{
    struct reckoning reckoning = reckon(path, arch);
    const char *log = scratch_write("probe.log", "");
    struct run run = run_truestack("run %s --arch %s --stop new -j1 %s", path, arch,
                                   is_native ? probe(formatted("log=%s", log)) : "");
    json_t *result = case_of(run, NULL, NULL, NULL);
    json_int_t distinct = (json_int_t)json_object_size(reckoning.chains);
    assert_int_equal(number_at(result, "stops"), distinct);
    assert_int_equal(number_at(result, "repeats"), reckoning.instructions - distinct);
    // Replays are tried after the walks, and logged too.
    const char *walked = run_shell("awk '$1 == \"walk\" { printf \"%%s \", $2 }' %s", log).out;
    assert_true(!is_native || strncmp(walked, reckoning.pcs.bytes, reckoning.pcs.length) == 0);
    json_decref(reckoning.chains);
    text_deinit(&reckoning.pcs);
    return reckoning.instructions - distinct;
}

static void recursion_tail_calls_and_signals_are_as_reckoned(void **state)
{
    const char *path = scratch_write("mixed.yaml", "functions:\n"
                                                   "  main: {calls: [a, a], tail_call: b}\n"
                                                   "  a: {recurse: 3, tail_call: b}\n"
                                                   "  b: {frame: sp, size: 20000, calls: c}\n"
                                                   "  c: {frame: leaf}\n"
                                                   "  handler: {calls: c}\n");
    const char *signalled =
        scratch_write("signalled.yaml", formatted("%ssignal: {at: b, handler: handler}\n",
                                                  read_whole_file(path, NULL)));
    json_int_t repeats = 0;
    for (const struct arch *const *arch = arches; *arch; arch++)
        repeats += assert_as_reckoned(path, (*arch)->name, true) +
                   assert_as_reckoned(signalled, (*arch)->name, true);
    assert_true(repeats > 0);
}

static void longjmp_and_coroutines_are_as_reckoned(void **state)
{
    assert_true(assert_as_reckoned(build_with_glibc("aarch64", "tests/programs/jumps.c"), "aarch64",
                                   true) > 0);
    assert_true(assert_as_reckoned(build_with_glibc("x86_64", "tests/programs/coroutines.c"),
                                   "x86_64", true) > 0);
}

static void managed_frames_are_as_reckoned(void **state)
{
    assert_as_reckoned(SOURCE_DIR "/scenarios/hotspot/recursion.yaml", "x86_64", false);
    assert_as_reckoned(SOURCE_DIR "/scenarios/hotspot/inlined.yaml", "x86_64", false);
}

static json_t *only_case(const char *text, const char *options)
{
    struct run run = run_text(text, options);
    assert_status(run.outcome, 0);
    return case_of(run, NULL, NULL, NULL);
}

/** One call instruction reaches `first`, `second` and `first` again, all at one address. */
static void another_module_at_the_same_address_is_new(void **state)
{
    const char *path = scratch_write(
        "modules.yaml",
        "modules: {one: {loaded: false}, two: {loaded: false, at: one}}\n"
        "functions:\n"
        "  main: {asm: \"push %rbx; .cfi_adjust_cfa_offset 8; .cfi_offset %rbx, -16; xor %ebx, "
        "%ebx;\n"
        "    1: test $1, %ebx; jnz 2f; call load_one; jmp 3f; 2: call load_two; 3: call first;\n"
        "    test $1, %ebx; jnz 4f; call drop_one; jmp 5f; 4: call drop_two;\n"
        "    5: inc %ebx; cmp $3, %ebx; jne 1b; pop %rbx; .cfi_adjust_cfa_offset -8; .cfi_restore "
        "%rbx; ret\"}\n"
        "  load_one: {calls: [{load: one}]}\n"
        "  load_two: {calls: [{load: two}]}\n"
        "  drop_one: {calls: [{unload: one}]}\n"
        "  drop_two: {calls: [{unload: two}]}\n"
        "  first: {module: one, frame: sp, size: 16}\n"
        "  second: {module: two, frame: sp, size: 96}\n");
    assert_true(assert_as_reckoned(path, "x86_64", true) > 0);
    assert_status(run_truestack("run %s --arch x86_64 --stop second", path).outcome, 0);
}

static void other_stops_add_to_the_new_ones(void **state)
{
    json_int_t all = number_at(only_case(looping, ""), "stops");
    json_t *result = only_case(formatted("%sstop: new\n", looping), "");
    assert_int_equal(number_at(result, "repeats"), LOOPING_REPEATS);
    assert_int_equal(number_at(result, "stops"), all - LOOPING_REPEATS);
    result = only_case(looping, "--stop new --stop f --stop NEW");
    assert_int_equal(number_at(result, "repeats"), LOOPING_REPEATS - 4);
    assert_int_equal(number_at(result, "stops"), all - LOOPING_REPEATS + 4);
}

static void what_ran_before_from_was_not_seen(void **state)
{
    json_t *result = only_case(looping, "--stop new --from f@2");
    assert_int_equal(number_at(result, "repeats"), 4);
    result = only_case(looping, "--stop new --from f@2 --max-stops 6");
    assert_int_equal(number_at(result, "stops"), 6);
    assert_true(json_is_true(json_object_get(result, "partial")));
}

static void a_repeat_that_faults_is_a_stop_if_faults_are(void **state)
{
    static const char faulting[] =
        "arch: x86_64\nfunctions:\n"
        "  main: {asm: \"mov %rsp, %rax; 1: mov (%rax), %rcx; mov $0, %eax; jmp 1b\"}\n";
    json_t *result = only_case(faulting, "--stop new --stop fault --from main");
    assert_int_equal(number_at(result, "stops"), 5);
    assert_int_equal(number_at(result, "repeats"), 0);
}

static void a_signal_can_land_only_where_it_is_new(void **state)
{
    static const char format[] = "%s  h: {asm: ret}\nsignal: {at: %s, handler: h}\nstop: h\n";
    assert_int_equal(number_at(only_case(formatted(format, looping, "new"), ""), "stops"),
                     number_at(only_case(formatted(format, looping, "every"), ""), "stops") -
                         LOOPING_REPEATS);
}

static void a_function_called_new_keeps_its_name(void **state)
{
    static const char named[] =
        "arch: x86_64\nfunctions: {main: {calls: new}, new: {bytes: 90 c3}}\nstop: new\n";
    json_t *result = only_case(named, "");
    assert_int_equal(number_at(result, "stops"), 2);
    assert_null(json_object_get(result, "repeats"));
    assert_int_equal(number_at(only_case(named, "--stop NEW"), "stops"),
                     number_at(only_case(named, "--stop every"), "stops"));
}

static void every_report_has_the_count(void **state)
{
    static const char count[] = "10 stops left out as not new";
    const char *xml = scratch_path("report.xml");
    assert_contains(run_text(looping, formatted("--stop new --junit %s", xml)).outcome.out, count);
    assert_contains(read_whole_file(xml, NULL), count);
    assert_contains(run_text(looping, "--stop new --tap").outcome.out, count);
}

/** f's table says that it keeps %rbx, which it does but for the last of its three calls. */
static void a_baseline_keeps_a_failure_that_only_a_repeat_shows(void **state)
{
    const char *text =
        formatted("%.*s  f: {asm: \"xor %%eax, %%eax; cmp $1, %%ebx; sete %%al; add %%rax, %%r12;\n"
                  "    sub %%rax, %%r12; ret\"}\n",
                  (int)(strstr(looping, "  f:") - looping), looping);
    const char *known = scratch_path("known.yaml");
    const char *path = scratch_write("late.yaml", text);
    const char *command = formatted("run %s --baseline %s", path, known);
    assert_status(run_truestack("%s --update-baseline", command).outcome, 0);
    const char *before = read_whole_file(known, NULL);
    assert_contains(before, "in: f");

    assert_status(run_truestack("%s --stop new", command).outcome, 0);
    assert_status(run_truestack("%s --stop new --update-baseline", command).outcome, 0);
    scratch_write("late.yaml", formatted("%sstop: new\n", text));
    assert_string_equal(
        string_at(case_of(run_truestack("%s", command), NULL, NULL, NULL), "status"), "pass");
    assert_status(run_truestack("%s --update-baseline", command).outcome, 0);
    assert_contains(read_whole_file(known, NULL), before);
}

static void a_failure_that_new_stops_showed_is_required_of_them(void **state)
{
    static const char format[] =
        "arch: x86_64\nstop: new\nfunctions: {main: {calls: f}, f: {%s}}\n";
    const char *path = scratch_write("own.yaml", formatted(format, "unwind_info: none"));
    const char *command = formatted("run %s --baseline %s", path, scratch_path("own-known.yaml"));
    assert_status(run_truestack("%s --update-baseline", command).outcome, 0);
    scratch_write("own.yaml", formatted(format, ""));
    assert_string_equal(
        string_at(case_of(run_truestack("%s", command), NULL, NULL, NULL), "status"), "xpass");
}

static void past_the_limit_nothing_is_taken_for_seen(void **state)
{
    struct memory_map map = {0};
    struct image image = {0};
    struct guest guest = {.map = &map, .image = &image};
    struct chain chain = {.guest = &guest};
    struct site site = {0};
    struct moment moment = {.site = &site, .chain = &chain};
    struct novelty novelty = {0};
    novelty_init(&novelty);
    for (site.pc = 1; !novelty.is_full; site.pc++)
        assert_true(novelty_chooses(&novelty, &moment, false));
    assert_int_equal(chain.numbering.words.count + chain.numbering.pairs.count, NUMBER_LIMIT);
    assert_true(novelty_chooses(&novelty, &moment, false));
    assert_true(novelty_chooses(&novelty, &moment, false));
    site.pc = 1;
    assert_false(novelty_chooses(&novelty, &moment, false));
    novelty_deinit(&novelty);
    numbering_deinit(&chain.numbering);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recursion_tail_calls_and_signals_are_as_reckoned),
        cmocka_unit_test(longjmp_and_coroutines_are_as_reckoned),
        cmocka_unit_test(managed_frames_are_as_reckoned),
        cmocka_unit_test(another_module_at_the_same_address_is_new),
        cmocka_unit_test(other_stops_add_to_the_new_ones),
        cmocka_unit_test(what_ran_before_from_was_not_seen),
        cmocka_unit_test(a_repeat_that_faults_is_a_stop_if_faults_are),
        cmocka_unit_test(a_signal_can_land_only_where_it_is_new),
        cmocka_unit_test(a_function_called_new_keeps_its_name),
        cmocka_unit_test(every_report_has_the_count),
        cmocka_unit_test(a_baseline_keeps_a_failure_that_only_a_repeat_shows),
        cmocka_unit_test(a_failure_that_new_stops_showed_is_required_of_them),
        cmocka_unit_test(past_the_limit_nothing_is_taken_for_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
