/* An adapter reports no value that its library failed to read. */
#include "helpers/guest.h"
#include "helpers/report.h"

static void a_frame_whose_sp_cannot_be_read_is_not_reported(void **state)
{
    // Beneath a signal frame the sp is read from memory, and not computed.
    const char *path = scratch_write("signal.yaml", "arch: x86_64\n"
                                                    "functions:\n"
                                                    "  main: {frame: leaf}\n"
                                                    "  handler: {frame: leaf}\n"
                                                    "signal: {at: main+0, handler: handler}\n"
                                                    "stop: handler+0\n"
                                                    "damage: {unreadable: every}\n");
    static const char *const unwinders[] = {"libunwind", "libdw", "gdb"};
    for (size_t i = 0; i < COUNT_OF(unwinders); i++) {
        struct run run = run_truestack("run %s -u %s -v", path, unwinders[i]);
        assert_true(number_at(case_of(run, NULL, NULL, NULL), "stops") > 2);
        assert_lacks(run.outcome.out, "sp=unknown");
    }
}

/** Some versions of libunwind read a caller's sp only when they are asked for it. */
static void libunwind_gives_up_if_it_cannot_say_where_a_frame_is(void **state)
{
    const char *source = scratch_write(
        "failing.c", "#include <libunwind.h>\n"
                     "int unw_get_reg(unw_cursor_t *cursor, int number, unw_word_t *value)\n"
                     "{ *value = 1; return number == UNW_REG_SP ? -UNW_EINVAL : 0; }\n");
    struct outcome outcome =
        run_shell("ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=%s " TRUESTACK
                  " run scenarios/basics/three-frames.yaml -u libunwind --stop main.body",
                  build_plugin(source));
    assert_contains(outcome.out, "(gave_up");
    assert_lacks(outcome.out, "(wrong");
}

static void a_walker_that_reads_until_a_read_fails_is_soon_a_hang(void **state)
{
    const char *source = scratch_write(
        "endless.c",
        "#include <truestack.h>\n"
        "static enum truestack_ending walk(void *state, struct truestack_walk *host)\n"
        "{ uint64_t word; while (host->read_word(host, host->pc, &word)) {}\n"
        "  return host->give_up(host, \"a read failed\"); }\n"
        "const struct truestack_unwinder *truestack_describe(const char *options)\n"
        "{ static const struct truestack_unwinder unwinder = {sizeof unwinder,\n"
        "    TRUESTACK_API_VERSION, .name = \"endless\", .walk = walk}; return &unwinder; }\n");
    const char *path = scratch_write("each.yaml", "arch: x86_64\nfunctions: {main: {frame: leaf}}\n"
                                                  "stop: main+0\ndamage: {unreadable: every}\n");
    struct run run = run_truestack("run %s -u %s", path, build_plugin(source));
    assert_int_equal(verdict_count(case_of(run, NULL, NULL, NULL), "hang"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_whose_sp_cannot_be_read_is_not_reported),
        cmocka_unit_test(a_walker_that_reads_until_a_read_fails_is_soon_a_hang),
        cmocka_unit_test(libunwind_gives_up_if_it_cannot_say_where_a_frame_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
