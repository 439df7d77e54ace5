/* Damage excuses what it reaches and nothing else, and the exhaustive modes leave nothing out. */
#include "helpers/guest.h"
#include "helpers/soundness.h"
#include "helpers/trials.h"

#include <stdlib.h>
#include <string.h>

/* At its one stop the frames are leaf, inner, middle, main and _start. */
#define CHAIN                                                                                      \
    "functions: {main: {calls: middle}, middle: {saves: 1, calls: inner},\n"                       \
    "            inner: {size: 64, saves: 1, calls: leaf}, leaf: {frame: leaf}}\n"                 \
    "stop: leaf+0\n"

/*
 * From the disassembly, in bytes above the sp at leaf+0:
 *   x86_64   leaf's return 0; work's rbx 24, return 32; main's rbx 48, rbp 56, return 64
 *   aarch64  work's x30 0, x19 8; main's x29 32, x30 40, x19 48
 *   sparcv9  the leaf runs in work's window; main's is at 192, its %i6 at 304 and %i7 at 312
 */
#define MEASURED                                                                                   \
    "functions: {main: {saves: 1, calls: work},\n"                                                 \
    "            work: {frame: sp, size: 8, saves: 1, calls: leaf}, leaf: {frame: leaf}}\n"        \
    "stop: leaf+0\n"

static void assert_everywhere(const char *text, const char *option, const char *status)
{
    struct run run = run_text(text, probe(option));
    for (const char *const *arch = every_arch; *arch; arch++)
        if (strcmp(string_at(case_of(run, NULL, *arch, NULL), "status"), status) != 0)
            fail_test("%s with %s should %s on %s\n%s", text, option, status, *arch,
                      run.outcome.out);
}

static void a_defect_is_excused_only_beyond_the_altered_slot(void **state)
{
    // Frames 0 to 2 do not depend on middle's return address. The decoy lets the walk go on.
    const char *text = CHAIN "damage: {set: middle.return_address, to: main+8}\n";
    assert_everywhere(text, "errs=3", "pass");
    assert_everywhere(text, "errs=2", "fail");
    assert_everywhere(text, "errs=1", "fail");
}

static void one_sound_frame_may_be_held_back_but_not_two(void **state)
{
    const char *text = CHAIN "damage: {set: middle.return_address, to: 0x4141}\n";
    assert_everywhere(text, "keeps=3", "pass");
    assert_everywhere(text, "keeps=2", "pass");
    assert_everywhere(text, "keeps=1", "fail");
}

static void an_alteration_that_no_walk_needs_excuses_nothing(void **state)
{
    static const char *const texts[] = {
        CHAIN "damage: {set: leaf.sp-512, to: 0}\n",
        CHAIN "damage: {set: _start.sp+64, to: 0}\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_everywhere(texts[i], "keeps=5", "pass");
        assert_everywhere(texts[i], "keeps=4", "fail");
        assert_everywhere(texts[i], "errs=4", "fail");
    }
}

static void an_altered_saved_register_excuses_no_frame(void **state)
{
    static const char *const saved[] = {"rbx", "x19", "l0", "s1"};
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        const char *text =
            formatted(CHAIN "arch: %s\ndamage: {set: inner.%s, to: 1}\n", every_arch[i], saved[i]);
        assert_every_walk_exact(run_text(text, ""));
        assert_status(run_text(text, probe("errs=4")).outcome, 1);
        assert_status(run_text(text, probe("keeps=4")).outcome, 1);
    }
}

static void an_altered_window_is_altered_wherever_it_is_kept(void **state)
{
    static const char *const situations[] = {
        "stop: leaf.body\ndamage: {set: main.return_address, to: 0x4140}",
        "stop: leaf.body\ndamage: {set: work.return_address, to: 0x4140}",
        ("signal: {at: [work.body, leaf], handler: handler}\n"
         "damage: {set: work.return_address, to: 0x4140}"),
    };
    for (size_t i = 0; i < 2 * COUNT_OF(situations); i++) {
        struct run run = run_text(
            formatted("functions: {main: {calls: work}, work: {calls: leaf},\n"
                      "            leaf: {frame: leaf, size: 64}, handler: {}}\nwindows: %s\n%s\n",
                      i % 2 ? "live" : "flushed", situations[i / 2]),
            "--arch sparcv9");
        assert_status(run.outcome, 0);
        assert_int_equal(verdict_count(case_of(run, NULL, NULL, NULL), "exact"), 0);
    }
}

static void no_alteration_excuses_a_crash(void **state)
{
    assert_status(
        run_text(CHAIN "damage: {set: sp, to: 16}\n", "-u broken:segfault-always").outcome, 1);
}

static void no_alteration_raises_a_false_alarm(void **state)
{
    size_t applied = 0;
    for (uint64_t seed = 1; seed <= 12; seed++)
        applied += try_alteration(seed);
    assert_true(applied >= 80);
}

static void the_reference_is_honest_whatever_is_missing(void **state)
{
    try_missing_memory(1);
    try_missing_memory(2);
}

/** "OFFSET:FRAMES " for each walk, where OFFSET is that of its first failed read, or -1. */
static const char *walks_under(const char *edit, const char *arch)
{
    const char *log = probe_log(formatted(MEASURED "arch: %s\ndamage: {%s}\n", arch, edit), "");
    const char *walks = " ";
    for (char *rest = strstr(log, "walk "); rest; rest = strstr(rest, "walk ")) {
        rest = strchr(strchr(rest + strlen("walk "), ' ') + 1, ' ');
        long frames = strtol(rest, &rest, 10);
        walks = formatted("%s%ld:%ld ", walks, strtol(rest, &rest, 10), frames);
    }
    return walks;
}

static void assert_walks(const char *walks, const char *const *expected)
{
    size_t length = 1;
    for (; *expected; expected++) {
        assert_contains(walks, formatted(" %s ", *expected));
        length += strlen(*expected) + 1;
    }
    if (strlen(walks) != length)
        fail_test("more walks than expected:%s", walks);
}

static void each_read_fails_once_and_only_a_needed_one_ends_the_walk(void **state)
{
    assert_walks(walks_under("unreadable: every", "x86_64"),
                 (const char *[]){"0:1", "24:4", "32:2", "48:4", "56:4", "64:3", "-1:4", NULL});
    assert_walks(walks_under("unreadable: every", "aarch64"),
                 (const char *[]){"0:2", "8:4", "32:4", "40:3", "48:4", "-1:4", NULL});
    // It reads each save area whole, and word by word if that fails.
    assert_walks(walks_under("unreadable: every", "sparcv9"),
                 (const char *[]){"192:4", "368:4", "-1:4", NULL});
}

static void a_cut_ends_the_walk_at_the_first_return_address_that_it_loses(void **state)
{
    static const struct {
        const char *arch;
        int end;
        int frames;
    } needs[] = {{"x86_64", 8, 2},  {"x86_64", 40, 3},  {"x86_64", 72, 4},
                 {"aarch64", 8, 3}, {"aarch64", 48, 4}, {"sparcv9", 320, 4}};
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        for (int less = 0; less <= 1; less++)
            assert_contains(walks_under(formatted("cut: %d", needs[i].end - less), needs[i].arch),
                            formatted(":%d ", needs[i].frames - less));
}

static void every_cut_that_changes_a_read_is_tried(void **state)
{
    // A step reads its return address first, and x86_64 keeps that above the saved registers.
    assert_walks(walks_under("cut: every", "x86_64"),
                 (const char *[]){"0:1", "32:2", "64:3", "-1:4", NULL});
    assert_walks(walks_under("cut: every", "aarch64"),
                 (const char *[]){"0:2", "8:3", "40:3", "48:4", "-1:4", NULL});
}

static void assert_one_crash(const char *edit, int read, int walks)
{
    struct run run = run_text(formatted(MEASURED "arch: x86_64\ndamage: {%s: every}\n", edit),
                              probe(formatted("dies-at=%d", read)));
    assert_int_equal(verdict_count(case_of(run, NULL, NULL, NULL), "crash"), 1);
    assert_int_equal(number_at(case_of(run, NULL, NULL, NULL), "stops"), walks);
    assert_int_equal(assert_replays(run), 1);
}

static void a_crash_at_one_failed_read_is_found_and_costs_one_walk(void **state)
{
    for (int read = 1; read <= 6; read++)
        assert_one_crash("unreadable", read, 7);
    assert_one_crash("cut", 1, 4);
    assert_one_crash("cut", 2, 4);
    assert_one_crash("cut", 4, 4);
}

static void findings_under_alteration_replay(void **state)
{
    assert_int_equal(assert_replays(run_text(CHAIN "damage: {set: middle.return_address, to: 0}\n",
                                             probe("errs=2"))),
                     5);
}

static void mistakes_are_refused_with_their_place(void **state)
{
    static const char *const mistakes[][2] = {
        {"damage: {set: leaf.frame_pointer+8, to: 0}", "does nothing"},
        {"damage: {unreadable: unused}", "does nothing"},
        {"damage: {set: work.retrun_address, to: 0}", "return_address"},
        {"damage: {set: wrok.return_address, to: 0}", "'work'"},
        {"damage: {set: work.return_address}", "'to'"},
        {"damage: {set: work, to: 0}", "which word"},
        {"damage: {cut: some}", "some"},
        {"damage: [{cut: 8}, {cut: 16}]", "only one"},
        {"damage: {withhold: sp}", "'set'"},
        {"signal: {at: work}", "'handler'"},
        {"signal: {at: work, handler: unsued}", "'unused'"},
        {"signal: {at: wrok, handler: leaf}", "'work'"},
        {"signal: {at: unused, handler: leaf}", "never"},
        {"signal: {at: work, handler: leaf, stack: abve}", "'above'"},
        {"signal: [{at: work, handler: leaf, stack: above}, {at: leaf, handler: leaf, stack: "
         "below}, "
         "{at: leaf, handler: leaf, stack: above}]",
         "overwrite"},
        {"damage: {set: 0x10, to: 1}", "does nothing"},
        {"damage: {unreadable: 0x10}", "does nothing"},
        {"stack: {size: big}", "big"},
        {"windows: alive", "'live'"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const char *path = scratch_write(
            "mistake.yaml",
            formatted("functions: {main: {calls: work}, work: {calls: leaf}, leaf: {frame: leaf}, "
                      "unused: {}}\n%s\n",
                      mistakes[i][0]));
        struct outcome outcome = run_shell(TRUESTACK " run %s --arch x86_64", path);
        assert_status(outcome, 2);
        assert_contains(outcome.err, "mistake.yaml:2:");
        assert_contains(outcome.err, mistakes[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_defect_is_excused_only_beyond_the_altered_slot),
        cmocka_unit_test(one_sound_frame_may_be_held_back_but_not_two),
        cmocka_unit_test(an_alteration_that_no_walk_needs_excuses_nothing),
        cmocka_unit_test(an_altered_saved_register_excuses_no_frame),
        cmocka_unit_test(an_altered_window_is_altered_wherever_it_is_kept),
        cmocka_unit_test(no_alteration_excuses_a_crash),
        cmocka_unit_test(no_alteration_raises_a_false_alarm),
        cmocka_unit_test(the_reference_is_honest_whatever_is_missing),
        cmocka_unit_test(each_read_fails_once_and_only_a_needed_one_ends_the_walk),
        cmocka_unit_test(a_cut_ends_the_walk_at_the_first_return_address_that_it_loses),
        cmocka_unit_test(every_cut_that_changes_a_read_is_tried),
        cmocka_unit_test(a_crash_at_one_failed_read_is_found_and_costs_one_walk),
        cmocka_unit_test(findings_under_alteration_replay),
        cmocka_unit_test(mistakes_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
