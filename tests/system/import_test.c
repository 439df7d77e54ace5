/* `import`, on exported cores. tests/long/real_cores_test.c has those of real processes. */
#include "helpers/cores.h"
#include "helpers/guest.h"
#include "helpers/probe.h"
#include "helpers/report.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#define SHAPES "scenarios/shapes/every-shape.yaml --arch x86_64 --stop leaf"
#define LIBRARIES "scenarios/layout/libraries.yaml --arch x86_64 --stop forward"

static void a_dispute_is_shown_and_nothing_passes_until_the_user_settles_it(void **state)
{
    const char *folder = exported(SHAPES);
    struct outcome outcome = import_in(folder, "-u broken:wrong-slot");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "cfi and broken:wrong-slot disagree on the pc of #2");
    assert_contains(outcome.out, "None is picked");
    assert_status(in_folder(folder, "truestack run s.yaml"), 2);
    assert_status(in_folder(folder, "truestack run s.yaml -u broken:wrong-slot"), 2);
    const char *shown = in_folder(folder, "truestack show s.yaml -u cfi -u broken:wrong-slot").out;
    assert_contains(shown, "side by side");
    assert_contains(shown, "broken:wrong-slot: exact as far as #1; the rest is not judged");

    assert_status(follow_advice(folder, outcome.out, "cfi"), 0);
    assert_string_equal(expected_pcs(formatted("%s/s.yaml", folder)), true_pcs(folder));
    assert_status(in_folder(folder, "truestack run s.yaml"), 0);
    outcome = in_folder(folder, "truestack run s.yaml -u broken:wrong-slot");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "stated by the user");
}

static void a_core_imported_while_a_broken_walker_fails_passes_with_the_sound_one(void **state)
{
    static const char *const defects[] = {"one-frame", "swaps-registers", "past-root",
                                          "segfault-always", "endless-frames-always"};
    const char *folder = exported(SHAPES);
    for (size_t i = 0; i < COUNT_OF(defects); i++) {
        assert_status(import_in(folder, formatted("--force -u broken:%s --trust cfi", defects[i])),
                      0);
        assert_status(in_folder(folder, formatted("truestack run s.yaml -u broken:%s", defects[i])),
                      1);
        assert_status(in_folder(folder, "truestack run s.yaml -u cfi --expect full"), 0);
    }
}

static void reading_what_was_dropped_is_an_error_whose_command_cures_it(void **state)
{
    const char *folder = exported(SHAPES);
    const char *greedy = build_plugin("tests/programs/greedy_plugin.c");
    assert_status(import_in(folder, "-u cfi"), 0);
    const char *run = formatted("truestack run s.yaml --expect safe -u %s", greedy);
    struct outcome outcome = in_folder(folder, formatted("%s --timeout 30", run));
    assert_status(outcome, 2);
    assert_contains(outcome.err, " read 8 bytes at 0x");
    assert_contains(outcome.err, " --timeout 30");
    assert_status(follow_advice(folder, outcome.err, ""), 0);
    assert_status(in_folder(folder, run), 0);

    const char *other = exported("scenarios/basics/three-frames.yaml --arch x86_64 --stop emit");
    assert_contains(
        in_folder(folder, formatted("truestack import %s/core --update --out s.yaml", other)).err,
        "another core");
}

static void a_walk_that_gives_up_leaves_the_frames_beyond_to_the_others(void **state)
{
    const char *path = scratch_write("gap.yaml", "functions: {main: {calls: jitted}, "
                                                 "jitted: {module: jit, calls: f}, f: {}}\n"
                                                 "modules: {jit: {anonymous: true}}");
    const char *folder = exported("%s --arch x86_64 --stop f.body", path);
    struct outcome outcome = import_in(folder, "");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "past #1 are unknown");
    outcome = in_folder(folder, "truestack run s.yaml -u cfi -u libdw");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "libdw   as far as #1;");

    assert_contains(import_in(folder, "--force -u libdw").out, "From #2 nothing confirms libdw");
    assert_string_equal(expected_pcs(formatted("%s/s.yaml", folder)), true_pcs(folder));
    assert_status(in_folder(folder, "truestack run s.yaml -u libdw"), 0);
    assert_contains(in_folder(folder, "truestack run s.yaml -u cfi").out,
                    "blame: the program's lack of tables");

    folder = exported("%s --arch x86_64 --stop jitted.body", path);
    assert_status(import_in(folder, ""), 0);
    assert_contains(in_folder(folder, "truestack run s.yaml").err, "nothing to judge by");
}

static void a_walk_that_is_called_complete_in_a_gap_does_not_make_a_root(void **state)
{
    const char *path = scratch_write(
        "gap.yaml", "functions: {main: {calls: f}, f: {unwind_info: none, frame: sp, saves: rbx}}");
    const char *folder = exported("%s --arch x86_64 --stop f.body", path);
    assert_status(import_in(folder, "-u broken:one-frame"), 0);
    assert_contains(in_folder(folder, "cat s.yaml").out, "end: unknown");
    assert_status(in_folder(folder, "truestack run s.yaml -u broken:one-frame"), 2);

    assert_status(import_in(folder, "--force --trust broken:one-frame"), 0);
    assert_contains(in_folder(folder, "cat s.yaml").out, "end: root");
}

static void an_unwinder_that_hides_trampolines_confirms_frames_but_is_not_trusted(void **state)
{
    const char *folder =
        exported("scenarios/signals/fault-in-leaf.yaml --arch x86_64 --stop helper");
    const char *hider = probe("hides") + strlen("-u ");
    assert_status(import_in(folder, formatted("-u %s", hider)), 0);
    assert_string_equal(expected_pcs(formatted("%s/s.yaml", folder)), true_pcs(folder));
    assert_status(in_folder(folder, formatted("truestack run s.yaml -u %s", hider)), 0);
    assert_contains(import_in(folder, formatted("--force --trust %s", hider)).err,
                    "hides signal trampolines");
}

static void an_update_names_the_modules_that_it_needs_and_takes_them_in(void **state)
{
    const char *folder = exported(LIBRARIES);
    in_folder(folder, "mkdir root; mv libone.so root");
    assert_status(import_in(folder, "-u broken:one-frame"), 1);
    const char *update = "truestack import core --update --out s.yaml --exe program --trust cfi";
    assert_contains(in_folder(folder, update).out, "is in libone.so, which is missing");
    assert_status(in_folder(folder, formatted("%s --sysroot root", update)), 0);
    assert_string_equal(expected_pcs(formatted("%s/s.yaml", folder)), true_pcs(folder));
    assert_status(in_folder(folder, "truestack run s.yaml"), 0);
}

static void damage_show_and_reduce_work_on_the_result(void **state)
{
    const char *folder = exported(LIBRARIES);
    assert_status(import_in(folder, "-u broken:wrong-sp --trust cfi -u libdw"), 0);
    const char *slots = in_folder(folder, "truestack show s.yaml --format slots").out;
    assert_contains(slots, "return address");
    assert_contains(in_folder(folder, "truestack show s.yaml --format code").out, "-> forward+0x0");

    in_folder(folder,
              "cp s.yaml d.yaml; echo 'damage: {unreadable: enter.return_address}' >>d.yaml");
    json_t *damaged = case_of(run_truestack("run %s/d.yaml", folder), NULL, NULL, NULL);
    assert_string_equal(string_at(damaged, "status"), "pass");
    assert_int_equal(verdict_count(damaged, "gave_up"), 1);
    assert_int_equal(number_at(damaged, "recovered_frames"), 2);

    assert_status(
        in_folder(folder, "mkdir r; truestack reduce s.yaml -u broken:wrong-sp --out r/r.yaml"), 0);
    assert_string_equal(expected_pcs(formatted("%s/r/r.yaml", folder)), true_pcs(folder));
    assert_status(in_folder(folder, "truestack run r/r.yaml -u broken:wrong-sp"), 1);
    assert_status(in_folder(folder, "truestack run r/r.yaml"), 0);
}

static void logical_frames_are_stored_and_judged(void **state)
{
    const char *folder = exported("scenarios/inlined/library.yaml --arch x86_64 --stop work.body");
    assert_status(import_in(folder, "-u libdw:inlined"), 0);
    assert_contains(in_folder(folder, "cat s.yaml").out, "methods: [{method: check, bci: ");
    assert_status(in_folder(folder, "truestack run s.yaml -u libdw:inlined -u cfi"), 0);
    struct outcome outcome = in_folder(
        folder, "sed s/setup/other/ s.yaml >e.yaml; truestack run e.yaml -u libdw:inlined");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "wrong method");

    assert_status(import_in(folder, "--force -u libdw"), 0);
    assert_status(in_folder(folder, "truestack run s.yaml -u libdw:inlined"), 0);
}

static void missing_modules_and_other_builds_are_named(void **state)
{
    const char *folder = exported(SHAPES);
    const char *other = exported(LIBRARIES);
    in_folder(folder, "mv program right");
    struct outcome outcome = import_in(folder, formatted("--exe %s/program", other));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "not the program of this core: its build id is ");
    assert_status(in_folder(folder, "test -e s.yaml -o -e modules"), 1);

    assert_status(import_in(folder, "--exe right"), 0);
    in_folder(folder, formatted("cp %s/program modules/right-*", other));
    assert_contains(in_folder(folder, "truestack run s.yaml").err, "but the core had");

    in_folder(other, "cp libone.so libtwo.so");
    assert_contains(import_in(other, "").err, "libtwo.so is missing (libtwo.so: its build id is ");
}

static void truncated_and_foreign_cores_get_clear_errors(void **state)
{
    static const struct {
        const char *make;
        const char *message;
    } inputs[] = {
        {"head -c 30 whole >core", "truncated core file: it has 30 bytes"},
        {"head -c 100 whole >core", "truncated core file: it has 100 bytes"},
        {"head -c -1 whole >core", "truncated core file"},
        {": >core", "it is empty"},
        {"gzip <whole >core", "compressed with gzip"},
        {"cp frames.txt core", "not an ELF file"},
        {"cp program core", "not a core file: it is a program"},
        {"patch 18 '\\025'", "unsupported architecture (64-bit little-endian PowerPC, machine 21)"},
        {"patch 4 '\\001'", "32-bit"},
        {"patch 7 '\\011'", "FreeBSD (OS ABI 9)"},
        {"patch 18 '\\267'", "cannot read its registers"},
        {"rm core", "cannot open"},
    };
    const char *folder = exported(SHAPES);
    in_folder(folder, "mv core whole");
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        in_folder(folder, formatted("patch() { cp whole core; printf $2 | dd of=core bs=1 seek=$1 "
                                    "conv=notrunc; }; %s",
                                    inputs[i].make));
        struct outcome outcome = import_in(folder, "");
        assert_status(outcome, 2);
        assert_contains(outcome.err, inputs[i].message);
    }
    assert_contains(in_folder(folder, "truestack run whole").err, "truestack import");
}

static void import_replaces_nothing_unless_it_is_told_to(void **state)
{
    const char *folder = exported(SHAPES);
    in_folder(folder, "echo precious >s.yaml");
    assert_status(import_in(folder, ""), 2);
    assert_string_equal(in_folder(folder, "cat s.yaml").out, "precious\n");
    assert_contains(import_in(folder, "--force --out core").err, "would replace an input");
    assert_contains(import_in(exported(LIBRARIES), "--force --out libone.so").err, "a module of");
    assert_contains(import_in(folder, "--force --thread 2").err,
                    "from 1 to 1, or one of the ids 1000");
    assert_status(import_in(folder, "--force --thread 1000"), 0);
    assert_status(import_in(folder, "--out new/folder/s.yaml"), 0);
    assert_status(in_folder(folder, "truestack run new"), 0);
}

static void a_stored_core_that_is_newer_or_unsound_is_refused(void **state)
{
    static const char *const edits[][2] = {
        {"s/version: 1/version: 2\\n  novelty: 1/", "stored in version 2"},
        {"/version: 1/d", "'version' is missing"},
        {"s/found_by: tables, agreed_by: cfi, //", "say who vouches for this frame"},
        {"s/registers: {pc: 0x/&1/", "the first frame must have the pc"},
        {"$p", "in order of address"},
    };
    const char *folder = exported(SHAPES);
    assert_status(import_in(folder, "-u cfi"), 0);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        struct outcome outcome = in_folder(
            folder, formatted("sed '%s' s.yaml >e.yaml; truestack run e.yaml", edits[i][0]));
        assert_status(outcome, 2);
        assert_contains(outcome.err, edits[i][1]);
    }
}

/** Version 0.1.0 imported it from scenarios/basics/three-frames.yaml, and gave these results. */
static void a_core_that_format_1_stored_gives_the_same_results(void **state)
{
    const char *run = "run tests/stored/core/crash.yaml -u";
    json_t *result = case_of(run_truestack("%s cfi --expect full", run), NULL, NULL, NULL);
    assert_string_equal(string_at(result, "status"), "pass");
    assert_int_equal(number_at(result, "recovered_frames"), 4);
    result = case_of(run_truestack("%s libdw", run), NULL, NULL, NULL);
    assert_int_equal(verdict_count(result, "exact"), 1);
    struct outcome outcome = run_shell(TRUESTACK " %s broken:wrong-sp", run);
    assert_status(outcome, 1);
    assert_contains(outcome.out, "From #1 the frames are agreed by cfi, libdw, libunwind.\n");
}

static void a_core_of_many_gigabytes_is_not_read_whole(void **state)
{
    const uint64_t extra = 64UL << 30;
    const char *folder = exported(SHAPES);
    size_t size = 0;
    const char *original = read_whole_file(formatted("%s/core", folder), &size);
    Elf64_Ehdr *header = memcpy(allocate(size, 1), original, size);
    Elf64_Phdr *last = (Elf64_Phdr *)(header + 1) + header->e_phnum - 1;
    last->p_filesz += extra;
    last->p_memsz += extra;
    const char *large = scratch_write_bytes("large", header, size);
    free(header);
    assert_status(in_folder(folder, formatted("mv %s core && truncate -s +%lu core", large, extra)),
                  0);
    assert_status(
        in_folder(folder, "ulimit -t 5; truestack import core --exe program --out s.yaml"), 0);
    assert_string_equal(expected_pcs(formatted("%s/s.yaml", folder)), true_pcs(folder));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dispute_is_shown_and_nothing_passes_until_the_user_settles_it),
        cmocka_unit_test(a_core_imported_while_a_broken_walker_fails_passes_with_the_sound_one),
        cmocka_unit_test(reading_what_was_dropped_is_an_error_whose_command_cures_it),
        cmocka_unit_test(a_walk_that_gives_up_leaves_the_frames_beyond_to_the_others),
        cmocka_unit_test(a_walk_that_is_called_complete_in_a_gap_does_not_make_a_root),
        cmocka_unit_test(an_unwinder_that_hides_trampolines_confirms_frames_but_is_not_trusted),
        cmocka_unit_test(an_update_names_the_modules_that_it_needs_and_takes_them_in),
        cmocka_unit_test(damage_show_and_reduce_work_on_the_result),
        cmocka_unit_test(logical_frames_are_stored_and_judged),
        cmocka_unit_test(a_core_that_format_1_stored_gives_the_same_results),
        cmocka_unit_test(missing_modules_and_other_builds_are_named),
        cmocka_unit_test(truncated_and_foreign_cores_get_clear_errors),
        cmocka_unit_test(import_replaces_nothing_unless_it_is_told_to),
        cmocka_unit_test(a_stored_core_that_is_newer_or_unsound_is_refused),
        cmocka_unit_test(a_core_of_many_gigabytes_is_not_read_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
