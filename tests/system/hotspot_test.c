/* HotSpot's frames, its reference walker, and the walkers with a defect. */
#include "helpers/cores.h"
#include "helpers/fuzzing.h"
#include "helpers/guest.h"
#include "helpers/jdk17.h"
#include "helpers/report.h"

#include <string.h>

#define SCENARIOS "scenarios/hotspot/"

/** Returns how many scenarios ran on the architecture. */
static size_t count_exact(struct run run, const char *arch, const char *exceptions)
{
    json_t *cases = json_object_get(run.json, "cases");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *result = json_array_get(cases, i);
        if (strcmp(string_at(result, "arch"), arch) != 0 ||
            (exceptions && strstr(exceptions, strrchr(string_at(result, "scenario"), '/'))))
            continue;
        assert_string_equal(string_at(result, "status"), "pass");
        assert_int_equal(verdict_count(result, "exact"), number_at(result, "stops"));
        assert_int_equal(number_at(result, "recovered_logical_frames"),
                         number_at(result, "true_logical_frames"));
        count += number_at(result, "true_logical_frames") > 0;
    }
    return count;
}

static void the_reference_is_exact_at_every_instruction_on_every_architecture(void **state)
{
    static const char inexact[] =
        "/anchor-circle.yaml /anchors.yaml /circle.yaml /computed-jump.yaml /failed-reads.yaml "
        "/full-stack.yaml /only-safepoints.yaml /sparc-stubs.yaml /stub-circle.yaml /unpacked.yaml "
        "/window-circle.yaml /windows-guess.yaml /withheld.yaml";
    struct run run = run_truestack("run " SCENARIOS);
    assert_status(run.outcome, 0);
    for (const char *const *arch = hotspot_arches; *arch; arch++)
        assert_true(count_exact(run, *arch, inexact) >= 6);
}

static void anchors_alone_lead_across_c_code_that_has_no_tables(void **state)
{
    struct run run =
        run_truestack("run " SCENARIOS "anchors.yaml " SCENARIOS "native-and-back.yaml " SCENARIOS
                      "other-stack.yaml -u hotspot:java");
    for (const char *const *arch = hotspot_arches; *arch; arch++)
        assert_int_equal(count_exact(run, *arch, NULL), 3);
}

static void a_walker_that_hides_c_and_cannot_find_the_threads_anchor_is_to_blame(void **state)
{
    struct run run = run_truestack("run " SCENARIOS "anchors.yaml -u broken:hotspot-no-anchor");
    assert_status(run.outcome, 1);
    static const char *const flat[] = {"x86_64", "aarch64"};
    for (size_t i = 0; i < COUNT_OF(flat); i++) {
        json_t *finding = finding_of(case_of(run, NULL, flat[i], NULL), NULL, NULL);
        assert_string_equal(string_at(finding, "blame"), "unwinder");
    }
}

static void an_anchor_is_reached_from_a_leaf_that_moves_its_sp_or_its_link(void **state)
{
    const char *path =
        scratch_write("tail.yaml", "functions:\n"
                                   "  run:  {frame: hotspot.interpreted, calls: jump}\n"
                                   "  jump: {frame: leaf, tail_call: last}\n"
                                   "  last: {frame: leaf, size: 8}\n");
    assert_status(run_shell(TRUESTACK " run '%s' -u hotspot:java", path), 0);
}

static void half_made_entry_frames_under_such_code_are_no_fault_of_the_walker(void **state)
{
    const char *path = scratch_write(
        "entry.yaml", "functions:\n"
                      "  run:      {frame: hotspot.interpreted, calls: blind}\n"
                      "  blind:    {frame: sp, size: 40, unwind_info: none, calls: callback}\n"
                      "  callback: {frame: hotspot.compiled}\n");
    struct run run = run_truestack("run '%s' -u hotspot:java", path);
    for (const char *const *arch = hotspot_arches; *arch; arch++) {
        json_t *result = case_of(run, NULL, *arch, NULL);
        assert_int_equal(json_array_size(json_object_get(result, "findings")), 1);
        assert_string_equal(string_at(finding_of(result, "blind", NULL), "verdict"), "gave_up");
        assert_string_equal(string_at(finding_of(result, "blind", NULL), "blame"), "missing");
    }
    // Once the call stub waits, its anchor leads on.
    assert_status(run_shell(TRUESTACK " run '%s' -u hotspot:java --stop i2c_adapter", path), 0);
}

static void the_interpreter_may_call_windows_code(void **state)
{
    const char *path = scratch_write(
        "home.yaml", "arch: x86_64\n"
                     "functions:\n"
                     "  run:  {frame: hotspot.call_vm, with: {monitors: 1}, calls: [dll, jni]}\n"
                     "  jni:  {frame: hotspot.native_entry, calls: dll}\n"
                     "  dll:  {frame: win64, machine_frame: true}\n");
    assert_status(run_shell(TRUESTACK " run '%s' -u hotspot:slots -u hotspot:java", path), 0);
}

static void under_a_handler_a_guess_between_safepoints_is_no_fault_of_a_profiler(void **state)
{
    const char *path = scratch_write(
        "guess.yaml",
        "arch: x86_64\n"
        "functions:\n"
        "  main: {frame: hotspot.compiled, inlined: [{}], with: {scopes: safepoints}}\n"
        "  sample: {}\n"
        "signal: {at: main.body@1, handler: sample}\n"
        "stop: sample+0x0@1\n");
    json_t *result = case_of(run_truestack("run '%s' -u hotspot:methods", path), NULL, NULL, NULL);
    assert_string_equal(string_at(finding_of(result, NULL, NULL), "verdict"), "gave_up");
    assert_string_equal(string_at(finding_of(result, NULL, NULL), "blame"), "missing");
}

static void given_code_runs_in_a_blob_of_its_own_or_inside_a_method(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " show " SCENARIOS "stubs.yaml --arch x86_64 "
                                                 "--stop via_size@1 --format hs_err");
    assert_contains(outcome.out, "v  ~BufferBlob::vtable chunks\nJ 1 c2 Main.hash()V");
    // A frame's size is wrong between the push and the pop, and nowhere else in the body.
    struct run run = run_truestack("run " SCENARIOS "stubs.yaml --stop hash.body "
                                   "-u broken:hotspot-size-in-epilogue");
    static const char *const flat[] = {"x86_64", "aarch64"};
    for (size_t i = 0; i < COUNT_OF(flat); i++) {
        json_t *result = case_of(run, NULL, flat[i], NULL);
        assert_int_equal(number_at(result, "stops") - verdict_count(result, "exact"), 1);
    }
}

static void what_given_code_cannot_have_is_refused(void **state)
{
    static const char *const refusals[][2] = {
        {"{frame: hotspot.interpreted, asm: nop}", "takes no 'asm or bytes'"},
        {"{frame: hotspot.blob, calls: g}", "takes no 'calls'"},
        {"{frame: hotspot.compiled, tail_call: g}", "takes no 'tail_call'"},
        {"{frame: hotspot.blob, blob: nmethod}", "is the name of a method's blob"},
        {"{frame: hotspot.blob, asm: jmp g}", "can jump to 'g' only by 'tail_call'"},
        {"{frame: hotspot.math, calls: g}", "takes no 'calls'"},
        {"{frame: hotspot.native_entry}", "needs 'calls'"},
        {"{frame: hotspot.linker}", "needs 'tail_call'"},
        {"{blob: stubs}", "'blob' needs a runtime's frame"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        const char *path = scratch_write(
            "refused.yaml", formatted("functions:\n  f: %s\n  g: {}\n", refusals[i][0]));
        assert_contains(run_shell(TRUESTACK " run '%s' --arch x86_64", path).err, refusals[i][1]);
    }
}

static void each_defect_is_caught_where_it_lies(void **state)
{
    static const struct {
        const char *defect;
        const char *scenario;
        const char *arch;
        const char *function;
        const char *diagnosis;
    } defects[] = {
        {"size-in-epilogue", "compiled", "x86_64", "leaf", NULL},
        {"size-in-epilogue", "compiled", "aarch64", "large", NULL},
        {"size-in-prologue", "compiled", "x86_64", "tiered", NULL},
        {"size-in-prologue", "compiled", "sparcv9", "leaf", "caller skipped"},
        {"follows-fp", "compiled", "aarch64", "small", "stopped early"},
        {"extended-sp", "extended-caller", "x86_64", "odd", NULL},
        {"extended-sp", "extended-caller", "aarch64", "odd", NULL},
        {"extended-sp", "ricochet", "sparcv9", NULL, "wrong sp"},
        {"jit-as-leaf", "native-and-back", "x86_64", "allocate", NULL},
        {"deopt-pc", "deoptimised", "x86_64", "load", NULL},
        {"deopt-pc", "deoptimised", "sparcv9", "load", NULL},
        {"no-inlining", "inlined", "aarch64", "parse", "logical frame missing"},
        {"stale-bcp", "interpreted", "x86_64", "run", "wrong bci"},
    };
    for (size_t i = 0; i < COUNT_OF(defects); i++) {
        struct run run = run_truestack("run " SCENARIOS "%s.yaml --arch %s -u broken:hotspot-%s",
                                       defects[i].scenario, defects[i].arch, defects[i].defect);
        assert_status(run.outcome, 1);
        json_t *finding =
            finding_of(case_of(run, NULL, NULL, NULL), defects[i].function, defects[i].diagnosis);
        assert_string_equal(string_at(finding, "blame"), "unwinder");
    }
}

static void a_frame_size_in_an_epilogue_is_wrong_only_from_the_pop_on(void **state)
{
    struct run run = run_truestack("run scenarios/bugs/hotspot-sample-in-epilogue.yaml "
                                   "--arch x86_64 -u broken:hotspot-size-in-epilogue");
    json_t *result = case_of(run, NULL, NULL, NULL);
    // pop rbp; cmp rsp, [r15 + poll]; ja; ret
    assert_int_equal(number_at(result, "stops") - verdict_count(result, "exact"), 4);
}

static void a_sender_sp_below_the_stack_is_refused_before_it_is_used(void **state)
{
    struct run run = run_truestack("run scenarios/bugs/hotspot-sender-below-stack.yaml");
    json_t *result = case_of(run, NULL, "aarch64", "hotspot");
    assert_int_equal(verdict_count(result, "gave_up"), number_at(result, "stops"));
}

static void damage_to_a_frame_that_given_code_has_moved_is_no_fault_of_the_walker(void **state)
{
    // The code pushes two words, and main.sp+56 is then the return address.
    const char *path =
        scratch_write("moved.yaml", "arch: aarch64\n"
                                    "functions:\n"
                                    "  main: {frame: hotspot.compiled, locals: [a, b],\n"
                                    "         bytes: e007bfa9 e007c1a8}\n"
                                    "damage: {set: main.sp+56, to: pc}\n"
                                    "stop: main+0x48@1\n");
    json_t *result = case_of(run_truestack("run '%s'", path), NULL, NULL, NULL);
    assert_string_equal(string_at(result, "status"), "pass");
    assert_int_equal(verdict_count(result, "exact"), 0);
}

static void damage_reaches_the_tables_and_the_walker_gives_up(void **state)
{
    static const char *const tables[] = {"parse_scopes", "segment_map", "metaspace",
                                         "gHotSpotVMStructs"};
    const char *scenario = read_whole_file(SOURCE_DIR "/" SCENARIOS "inlined.yaml", NULL);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const char *path = scratch_write(
            "damaged.yaml",
            formatted("%sstop: check.body\ndamage: {unreadable: %s}\n", scenario, tables[i]));
        json_t *result = case_of(run_truestack("run '%s' --arch x86_64", path), NULL, NULL, NULL);
        assert_string_equal(string_at(result, "status"), "pass");
        assert_int_equal(verdict_count(result, "gave_up"), number_at(result, "stops"));
    }
}

static void damage_to_an_anchor_is_no_fault_of_a_walker_that_follows_it(void **state)
{
    const char *scenario = read_whole_file(SOURCE_DIR "/" SCENARIOS "native-and-back.yaml", NULL);
    const char *path = scratch_write(
        "anchor.yaml",
        formatted("%sstop: callback.body\ndamage: {set: to_callback.anchor_sp, to: callback.sp}\n",
                  scenario));
    struct run run = run_truestack("run '%s' -u hotspot:java", path);
    assert_status(run.outcome, 0);
    for (const char *const *arch = hotspot_arches; *arch; arch++)
        assert_int_equal(verdict_count(case_of(run, NULL, *arch, NULL), "exact"), 0);
}

static void the_fuzzer_mixes_the_shapes_and_finds_no_fault_in_the_reference(void **state)
{
    assert_status(run_fuzz("-u hotspot --seed 1 --runs 150 -j 1").outcome, 0);
    assert_short_and_replayable(
        run_fuzz("-u broken:hotspot-deopt-pc --seed 1 --runs 500 --max-findings 1 -j 1"),
        "broken:hotspot-deopt-pc");
}

static void the_x86_64_code_is_byte_for_byte_jdk_17s(void **state)
{
    const char *path = scratch_write("every.yaml", "functions:\n"
                                                   "  a: {frame: hotspot.interpreted, calls: b}\n"
                                                   "  b: {frame: hotspot.compiled, calls: [c, d]}\n"
                                                   "  c: {frame: hotspot.compiled}\n"
                                                   "  d: {}\n");
    assert_has_jdk17_code(formatted("%s/core", exported("'%s' --arch x86_64 --stop d", path)));
}

static void scopes_and_oop_maps_have_the_encodings_of_the_original(void **state)
{
    const char *path = scratch_write(
        "maps.yaml", "functions:\n"
                     "  f:\n"
                     "    frame: hotspot.compiled\n"
                     "    locals: [i, {type: reference}, {type: reference, register: true}]\n");
    // Three locations: a word at sp + 0, an oop at sp + 8, and an oop in rbp, whose number is 10.
    static const uint8_t locations[] = {3, 0, 0x01, 0, 2 << 5 | 2, 0, 192 + 146 % 64, 146 / 64};
    // One safepoint's pair ends in the map's offset. Two oops: in register 584 + 2, and in 10.
    static const uint8_t map[] = {0, 0, 0, 0, 2, 0, 0, 0, 192 + 2152 % 64, 2152 / 64, 10 << 2};
    _Static_assert(192 + 146 == (10 << 5 | 0x10 | 2) && 192 + 2152 == (584 + 2) << 2, "two digits");
    size_t size = 0;
    const char *core =
        read_whole_file(formatted("%s/core", exported("'%s' --arch x86_64 --stop f", path)), &size);
    assert_non_null(memmem(core, size, locations, sizeof locations));
    assert_non_null(memmem(core, size, map, sizeof map));
}

static void assert_instructions(const char *function, const char *const *expected)
{
    struct outcome shown = run_shell(TRUESTACK " show " SCENARIOS "compiled.yaml --arch aarch64 "
                                               "--stop %s --format code | cut -c7- | tr -s ' ' | "
                                               "cut -d' ' -f2-",
                                     function);
    for (; *expected; expected++)
        assert_contains(shown.out, *expected);
}

/** From build_frame(), remove_frame() and safepoint_poll() in macroAssembler_aarch64.cpp. */
static void the_aarch64_frames_change_their_form_at_528_bytes_and_at_a_page(void **state)
{
    assert_instructions("small", (const char *[]){
                                     "nop\nsub x9, sp, #1, lsl #12\nstr xzr, [x9]\n"
                                     "sub sp, sp, #0x20\nstp x29, x30, [sp, #0x10]\n",
                                     "ldr x8, [x28, #0x348]\nldr wzr, [x8]\n",
                                     "ldp x29, x30, [sp, #0x10]\nadd sp, sp, #0x20\n"
                                     "ldr x8, [x28, #0x340]\ncmp sp, x8\nb.hi ",
                                     NULL,
                                 });
    assert_instructions("large", (const char *[]){
                                     "stp x29, x30, [sp, #-0x10]!\nsub sp, sp, #0x260\n",
                                     "add sp, sp, #0x260\nldp x29, x30, [sp], #0x10\n",
                                     NULL,
                                 });
    assert_instructions("huge", (const char *[]){"sub sp, sp, x8\n", "add sp, sp, x8\nldp ", NULL});
}

static void what_hotspot_cannot_have_is_refused_by_name(void **state)
{
    struct outcome idle =
        run_shell(TRUESTACK " run '%s'",
                  scratch_write("idle.yaml", "functions: {f: {frame: hotspot.deoptimised}}\n"));
    assert_status(idle, 2);
    assert_contains(idle.err, "'f' is deoptimised while it waits in a call, so it needs 'calls'");

    struct outcome named = run_shell(
        TRUESTACK " run '%s'",
        scratch_write("named.yaml", "functions: {f: {frame: hotspot.compiled, method: A.f()V}}\n"));
    assert_contains(named.err, "'A.f()V' has a signature");

    const char *path =
        scratch_write("ricochet.yaml", "functions: {f: {frame: hotspot.ricochet}}\n");
    assert_contains(run_shell(TRUESTACK " run '%s' --arch x86_64 -v 2>&1", path).out,
                    "x86_64 has no hotspot.ricochet frames");
}

static void a_local_in_a_withheld_register_may_be_left_out(void **state)
{
    const char *path = scratch_write(
        "withheld.yaml",
        "arch: x86_64\n"
        "functions:\n"
        "  run:  {frame: hotspot.compiled, locals: [{name: a, register: true}, b], calls: stub}\n"
        "  stub: {frame: hotspot.blob, asm: nop; ret}\n"
        "stop: stub+0\n"
        "damage: {withhold: rbp}\n");
    assert_status(run_truestack("run '%s' -u hotspot", path).outcome, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_is_exact_at_every_instruction_on_every_architecture),
        cmocka_unit_test(anchors_alone_lead_across_c_code_that_has_no_tables),
        cmocka_unit_test(a_walker_that_hides_c_and_cannot_find_the_threads_anchor_is_to_blame),
        cmocka_unit_test(an_anchor_is_reached_from_a_leaf_that_moves_its_sp_or_its_link),
        cmocka_unit_test(half_made_entry_frames_under_such_code_are_no_fault_of_the_walker),
        cmocka_unit_test(the_interpreter_may_call_windows_code),
        cmocka_unit_test(under_a_handler_a_guess_between_safepoints_is_no_fault_of_a_profiler),
        cmocka_unit_test(given_code_runs_in_a_blob_of_its_own_or_inside_a_method),
        cmocka_unit_test(what_given_code_cannot_have_is_refused),
        cmocka_unit_test(each_defect_is_caught_where_it_lies),
        cmocka_unit_test(a_frame_size_in_an_epilogue_is_wrong_only_from_the_pop_on),
        cmocka_unit_test(a_sender_sp_below_the_stack_is_refused_before_it_is_used),
        cmocka_unit_test(damage_to_a_frame_that_given_code_has_moved_is_no_fault_of_the_walker),
        cmocka_unit_test(damage_reaches_the_tables_and_the_walker_gives_up),
        cmocka_unit_test(damage_to_an_anchor_is_no_fault_of_a_walker_that_follows_it),
        cmocka_unit_test(the_fuzzer_mixes_the_shapes_and_finds_no_fault_in_the_reference),
        cmocka_unit_test(the_x86_64_code_is_byte_for_byte_jdk_17s),
        cmocka_unit_test(scopes_and_oop_maps_have_the_encodings_of_the_original),
        cmocka_unit_test(the_aarch64_frames_change_their_form_at_528_bytes_and_at_a_page),
        cmocka_unit_test(what_hotspot_cannot_have_is_refused_by_name),
        cmocka_unit_test(a_local_in_a_withheld_register_may_be_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
