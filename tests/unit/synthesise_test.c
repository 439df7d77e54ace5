/* Synthesised modules, as readelf and qemu-user see them. */
#include "helpers/program.h"
#include "helpers/test.h"

#include "emulated/synth/synthesise.h"

#include <inttypes.h>

enum {
    RANDOM_PROGRAMS = 12,
};

static const char *qemu_for(const struct arch *arch)
{
    return formatted("qemu-%s", arch == arch_by_name("sparc64") ? "sparc64" : arch->name);
}

/** Builds `image`, and returns the path of its module. */
static const char *build(const struct program *program, const struct arch *arch,
                         struct image *image)
{
    struct error error;
    if (!program_check(program, &error) ||
        !synthesise(program, arch, default_layout_of(arch), image, &error))
        fail_test("%s: %s", arch->name, error.message);
    const char *path =
        scratch_write_bytes("program", image->modules->file, image->modules->file_size);
    assert_status(run_shell("chmod +x %s", path), 0);
    return path;
}

static void assert_valid_and_runs(const struct program *program)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct image image;
        const char *path = build(program, *arch, &image);
        struct outcome readelf = run_shell("readelf -a -w %s", path);
        assert_status(readelf, 0);
        assert_string_equal(readelf.err, "");
        assert_lacks(readelf.out, "DW_CFA_???");
        assert_contains(readelf.out, "GNU_EH_FRAME");
        assert_contains(readelf.out, "Build ID: ");
        assert_status(
            run_shell("%s -s %" PRIu64 " %s", qemu_for(*arch), image.layout.stack_size, path), 0);
        image_deinit(&image);
    }
}

/** Compares the functions that control passes through, by qemu's log, on every architecture. */
static void assert_route(const struct program *program, const char *route)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct image image;
        const char *path = build(program, *arch, &image);
        const char *log = scratch_path("log");
        struct outcome run = run_shell(
            "%s -singlestep -d exec,nochain -D %s %s && awk '{ print $NF }' %s | uniq | xargs",
            qemu_for(*arch), log, path, log);
        assert_status(run, 0);
        assert_string_equal(run.out, formatted("%s\n", route));
        image_deinit(&image);
    }
}

static void random_programs_are_valid_elf_files_that_run(void **state)
{
    for (uint64_t seed = 0; seed < RANDOM_PROGRAMS; seed++) {
        struct function functions[RANDOM_FUNCTIONS];
        random_functions(seed, functions);
        for (size_t i = 0; i < RANDOM_FUNCTIONS; i++)
            functions[i].unwind_info = (enum unwind_info)((seed + i) % (UNWIND_INFO_NONE + 1));
        assert_valid_and_runs(
            &(struct program){.functions = functions, .function_count = RANDOM_FUNCTIONS});
    }
}

static void the_stack_grows_to_fit_deep_recursion(void **state)
{
    assert_valid_and_runs(
        PROGRAM({NAME("f"), SHAPE_ALLOCA, .size = 200, .recurse = RECURSE_LIMIT}));
    assert_valid_and_runs(PROGRAM({NAME("f"), SHAPE_REALIGN, .size = 1 << 20, .recurse = 20}));
}

static void calls_are_made_in_order_and_a_tail_call_does_not_come_back(void **state)
{
    assert_route(PROGRAM({NAME("main"), CALLS(NAME("b"), NAME("a"))},
                         {NAME("a"), SHAPE_LEAF, .tail_call = NAME("b")},
                         {NAME("b"), SHAPE_SP, .tail_call = NAME("c")},
                         {NAME("c"), .shape = SHAPE_LEAF}),
                 "_start main b c main a b c main _start");
}

static void recursion_has_the_same_depth_at_every_call(void **state)
{
    // Each of the three frames ends with the tail call; only the innermost calls `deep`.
    assert_route(PROGRAM({NAME("main"), CALLS(NAME("f"), NAME("f"))},
                         {NAME("f"), .recurse = 2, CALLS(NAME("deep")), .tail_call = NAME("t")},
                         {NAME("deep"), .recurse = 5}, {.name = NAME("t")}),
                 "_start main f deep f t f t f t main f deep f t f t f t main _start");
}

static void a_noreturn_call_exits_at_the_end_of_the_callees_tail_calls(void **state)
{
    assert_route(PROGRAM({NAME("main"), .noreturn_call = NAME("die")},
                         {NAME("die"), CALLS(NAME("log")), .tail_call = NAME("quit")},
                         {.name = NAME("log")}, {NAME("quit"), .shape = SHAPE_LEAF}),
                 "_start main die log die quit");
}

static void a_function_called_both_ways_returns_only_where_it_may(void **state)
{
    for (enum frame_shape shape = SHAPE_FP; shape <= SHAPE_REALIGN; shape++)
        assert_route(PROGRAM({NAME("main"), CALLS(NAME("die")), .noreturn_call = NAME("die")},
                             {NAME("die"), CALLS(NAME("quit")), .tail_call = NAME("quit")},
                             {NAME("quit"), shape, .size = 32}),
                     "_start main die quit die quit main die quit die quit");
}

static void notes_match_the_symbols_and_leave_no_gaps(void **state)
{
    const struct program *program =
        PROGRAM({NAME("main"), SHAPE_SP, .size = 8192, .save_count = 1, .noreturn_call = NAME("f")},
                {NAME("f"), SHAPE_LEAF, .unwind_info = UNWIND_INFO_NONE});
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct image image;
        const char *symbols = run_shell("nm -P -t d %s", build(program, *arch, &image)).out;
        assert_int_equal(image.note_count, 3);
        const struct function_note *notes = image.notes;
        for (const struct function_note *note = notes; note < notes + 3; note++) {
            assert_contains(symbols, formatted("%s T %" PRIu64 " %" PRIu64 "\n", note->name,
                                               note->start, note->end - note->start));
            assert_int_equal(note->start, note == notes ? image.modules->entry : note[-1].end);
            assert_in_range(note->body_start, note->start, note->body_end - 1);
        }
        assert_int_equal(notes[1].body_end, notes[1].end);
        const char *const tags[] = {"sp", "noreturn_call", "probes", "saves"};
        for (size_t i = 0; i < COUNT_OF(tags); i++)
            assert_string_equal(notes[1].tags[i], tags[i]);
        const char *const *more = notes[1].tags + COUNT_OF(tags);
        if (strcmp((*arch)->name, "arm") == 0)
            assert_string_equal(*more++, "ehabi");
        assert_null(*more);
        assert_true(notes[0].tables_are_right && notes[1].tables_are_right);
        assert_false(notes[2].tables_are_right);
        image_deinit(&image);
    }
}

/** What readelf makes of the FDEs after `_start`'s, on x86_64, without addresses. */
static const char *rows_of(enum unwind_info info)
{
    struct image image;
    const char *path =
        build(PROGRAM({NAME("f"), .unwind_info = info}), arch_by_name("x86_64"), &image);
    image_deinit(&image);
    return run_shell("readelf -wF %s | awk '/FDE/ { n++; next } n > 1 && $2 ~ /\\+/ { print $2 }' |"
                     "xargs",
                     path)
        .out;
}

static void unwind_info_chooses_the_rows(void **state)
{
    assert_string_equal(rows_of(UNWIND_INFO_FULL), "rsp+8 rsp+16 rbp+16 rsp+8\n");
    assert_string_equal(rows_of(UNWIND_INFO_BODY), "rbp+16\n");
    assert_string_equal(rows_of(UNWIND_INFO_NONE), "\n");
}

static const char *build_id_of(uint32_t size)
{
    struct image image;
    const char *path = build(PROGRAM({NAME("f"), .size = size}), arches[0], &image);
    image_deinit(&image);
    return run_shell("readelf -n %s | grep 'Build ID'", path).out;
}

static void the_build_id_follows_the_content(void **state)
{
    assert_string_equal(build_id_of(16), build_id_of(16));
    assert_string_not_equal(build_id_of(16), build_id_of(32));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_programs_are_valid_elf_files_that_run),
        cmocka_unit_test(the_stack_grows_to_fit_deep_recursion),
        cmocka_unit_test(calls_are_made_in_order_and_a_tail_call_does_not_come_back),
        cmocka_unit_test(recursion_has_the_same_depth_at_every_call),
        cmocka_unit_test(a_noreturn_call_exits_at_the_end_of_the_callees_tail_calls),
        cmocka_unit_test(a_function_called_both_ways_returns_only_where_it_may),
        cmocka_unit_test(notes_match_the_symbols_and_leave_no_gaps),
        cmocka_unit_test(unwind_info_chooses_the_rows),
        cmocka_unit_test(the_build_id_follows_the_content),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
