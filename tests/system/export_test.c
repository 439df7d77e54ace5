/* `export`, and `import` of what it wrote. tests/long/debuggers_test.c has gdb and lldb read it. */
#include "helpers/cores.h"
#include "helpers/guest.h"
#include "helpers/report.h"
#include "support/endian.h"

#include <stdlib.h>
#include <string.h>

#define SHAPES "scenarios/shapes/every-shape.yaml"

static const char *imported(const char *folder, const char *options)
{
    assert_status(run_shell(TRUESTACK " import %s/core --exe %s/program --out %s/again.yaml %s",
                            folder, folder, folder, options),
                  0);
    return formatted("%s/again.yaml", folder);
}

static void eu_stack_lists_the_true_frames(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *folder = exported(SHAPES " --arch %s --stop dynamic.body", *arch);
        assert_contains(read_whole_file(formatted("%s/frames.txt", folder), NULL), "\n#4 ");
        assert_string_equal(eu_stack_pcs(folder), true_pcs(folder));
    }
}

/** Each value after an '=' is the true one, or a stand-in that goes with that value alone. */
static void assert_same_but_for_stand_ins(const char *truth, const char *stored)
{
    uint64_t pairs[512][2];
    size_t count = 0;
    for (; (truth = strchr(truth, '=')); count++) {
        stored = strchr(stored, '=');
        if (!stored || count == COUNT_OF(pairs))
            fail_test("the values from %.40s on are missing, or too many", truth);
        uint64_t value = pairs[count][0] = strtoul(++truth, NULL, 16);
        uint64_t kept = pairs[count][1] = strtoul(++stored, NULL, 16);
        assert_true(kept == value || kept >> 32 == 0xdadadada || (uint32_t)kept >> 20 == 0xdad);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(pairs[i][0] == value, pairs[i][1] == kept);
    }
    assert_true(count > 0);
}

static void export_and_then_import_gives_the_same_frames_and_registers(void **state)
{
    static const char *const stops[] = {
        SHAPES " --stop leaf",
        "scenarios/layout/libraries.yaml --stop forward",
        "scenarios/layout/position-independent.yaml --stop parse.body",
        "scenarios/signals/fault-in-leaf.yaml --stop helper",
    };
    static const char *const stops_in_32_bits[COUNT_OF(stops)] = {
        SHAPES " --stop leaf",
        "scenarios/arm/libraries.yaml --stop forward",
        "scenarios/arm/libraries.yaml --stop callback.body",
        "scenarios/signals/fault-in-leaf.yaml --stop helper",
    };
    for (const char *const *arch = every_arch; *arch; arch++) {
        for (size_t i = 0; i < COUNT_OF(stops); i++) {
            const char *stop = (strcmp(*arch, "arm") == 0 ? stops_in_32_bits : stops)[i];
            const char *folder = exported("%s --arch %s", stop, *arch);
            const char *scenario = imported(folder, "-u cfi");
            assert_string_equal(expected_pcs(scenario), true_pcs(folder));
            assert_contains(read_whole_file(scenario, NULL), "end: root");
            assert_status(run_shell(TRUESTACK " run %s --expect full", scenario), 0);
            if (i > 0)
                continue;
            const char *frames = read_whole_file(formatted("%s/frames.txt", folder), NULL);
            assert_same_but_for_stand_ins(
                strstr(frames, "registers:"),
                strstr(run_shell(TRUESTACK " show %s", scenario).out, "registers:"));
        }
    }
}

static void a_signed_return_address_survives_the_round_trip(void **state)
{
    const char *folder =
        exported("scenarios/signing/both-keys.yaml --arch aarch64 --stop emit.body");
    assert_string_equal(expected_pcs(imported(folder, "-u cfi")), true_pcs(folder));
}

static void the_vector_length_survives_the_round_trip(void **state)
{
    const char *folder =
        exported("scenarios/signing/scalable-2048.yaml --arch aarch64 --stop emit");
    const char *scenario = imported(folder, "-u cfi");
    assert_string_equal(expected_pcs(scenario), true_pcs(folder));
    assert_contains(read_whole_file(scenario, NULL), "vg: 0x20");
    assert_status(run_shell(TRUESTACK " run %s", scenario), 0);
}

/** Makes it the core of a kernel with 39-bit addresses, whose signatures are longer. */
static void widen_signatures(const char *folder, uint64_t signed_pc)
{
    const uint64_t usual_mask = 0x007f000000000000;
    const uint64_t more_bits = 0x0000ff8000000000;
    size_t size = 0;
    const char *original = read_whole_file(formatted("%s/core", folder), &size);
    uint8_t *core = memcpy(allocate(size, 1), original, size);
    size_t count = 0;
    for (size_t i = 0; i + sizeof(uint64_t) <= size; i += sizeof(uint32_t)) {
        uint64_t word = load_word(core + i, sizeof word, false);
        bool is_signed = word != signed_pc && (word & ~usual_mask) == signed_pc;
        if (is_signed || word == usual_mask)
            store_word(core + i, sizeof word, false, word | more_bits);
        count += is_signed;
    }
    assert_status(run_shell("mv %s %s/core", scratch_write_bytes("wide", core, size), folder), 0);
    free(core);
    assert_true(count > 0);
}

static void the_signing_mask_is_the_cores_own(void **state)
{
    const char *folder =
        exported("scenarios/signing/both-keys.yaml --arch aarch64 --stop emit.body");
    const char *pcs = true_pcs(folder);
    widen_signatures(folder, strtoul(strchr(pcs, ' '), NULL, 16));
    const char *scenario = imported(folder, "-u cfi");
    assert_string_equal(expected_pcs(scenario), pcs);
    assert_contains(read_whole_file(scenario, NULL), "signing_mask: 0x7fff8000000000");
    assert_status(run_shell(TRUESTACK " run %s", scenario), 0);
}

static void the_core_carries_the_scenarios_damage(void **state)
{
    const char *path = scratch_write("smashed.yaml", "functions: {main: {calls: f}, f: {}}\n"
                                                     "damage: {set: f.return_address, to: 0x1234}");
    const char *folder = exported("%s --arch x86_64 --stop f.body", path);
    assert_contains(eu_stack_pcs(folder), " 1234 ");
    assert_lacks(true_pcs(folder), " 1234 ");

    path = scratch_write("cut.yaml", "functions: {main: {calls: f}, f: {}}\ndamage: {cut: 16}");
    folder = exported("%s --arch x86_64 --stop f.body", path);
    assert_contains(run_shell("readelf -lW %s/core", folder).out, "0x000010 0x000010 RW");
}

static void what_a_core_cannot_say_is_refused(void **state)
{
    struct outcome outcome = run_shell(
        TRUESTACK " export scenarios/damage/every-cut.yaml --arch x86_64 --stop main --out %s",
        scratch_path("never"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "stands for many walks");
    assert_status(run_shell("test -e %s", scratch_path("never")), 1);
}

static void export_replaces_only_its_own_files(void **state)
{
    const char *command = TRUESTACK " export " SHAPES " --arch x86_64 --stop leaf --out";
    assert_status(run_shell("%s %s", command, exported(SHAPES " --arch aarch64 --stop main")), 0);

    const char *core = scratch_write("core", "precious");
    struct outcome outcome = run_shell("%s %s", command, scratch_path(""));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "--force");
    assert_string_equal(read_whole_file(core, NULL), "precious");
    assert_status(run_shell("test -e %s", scratch_path("program")), 1);
    assert_status(run_shell("%s %s --force", command, scratch_path("")), 0);
}

static const char *files_in(const char *folder)
{
    return run_shell("LC_ALL=C ls %s | tr '\\n' ' '", folder).out;
}

static void libraries_keep_their_names_and_go_with_their_export(void **state)
{
    const char *path =
        scratch_write("named.yaml", "modules: {libjvm.so: {}, core: {}, library2.so: {}}\n"
                                    "functions: {main: {calls: [a, b, c]}, a: {module: libjvm.so}, "
                                    "b: {module: core}, c: {module: library2.so}}\n");
    const char *folder = exported("%s --arch x86_64 --stop a", path);
    assert_string_equal(files_in(folder),
                        "backtrace.gdb core frames.txt libjvm.so library2.so library3.so program ");
    assert_string_equal(expected_pcs(imported(folder, "-u cfi")), true_pcs(folder));

    assert_status(run_shell("cd %s && rm -r again.yaml modules && touch libmine.so", folder), 0);
    assert_status(
        run_shell(TRUESTACK " export " SHAPES " --arch x86_64 --stop leaf --out %s", folder), 0);
    assert_string_equal(files_in(folder), "backtrace.gdb core frames.txt libmine.so program ");

    assert_status(run_shell("touch %s/libjvm.so", folder), 0);
    assert_contains(
        run_shell(TRUESTACK " export %s --arch x86_64 --stop a --out %s", path, folder).err,
        "libjvm.so: error: it exists");
}

static void an_export_beside_its_library_leaves_that_alone(void **state)
{
    const char *folder = scratch_path("beside");
    assert_status(run_shell("mkdir %s && cd %s && echo 'int f(void) { return 1; }' | "
                            "cc -c -fPIC -xc - -o f.o && cp f.o ../original.o && " TRUESTACK
                            " export f.o --call f --stop f --out .",
                            folder, folder),
                  0);
    assert_string_equal(files_in(folder), "backtrace.gdb core f.o frames.txt library1.so program ");
    assert_status(run_shell(TRUESTACK " export " SHAPES " --arch x86_64 --stop leaf --out %s && "
                                      "cmp %s/f.o %s",
                            folder, folder, scratch_path("original.o")),
                  0);
}

static void the_foreground_walk_keeps_the_unwinder_open_and_lets_it_crash(void **state)
{
    const char *command = TRUESTACK " show scenarios/basics/three-frames.yaml --arch x86_64";
    const char *stops = "-u broken:stale-row --stop main+0@1 --stop main+1@1";
    assert_lacks(run_shell("%s -u broken:stale-row --stop main+1@1", command).out, "blame: the");
    assert_contains(run_shell("%s %s", command, stops).out, "blame: the unwinder");
    assert_contains(run_shell("%s %s --foreground", command, stops).out, "blame: the unwinder");
    assert_status(run_shell("ulimit -c 0; %s -u broken:abort-always --foreground", command), 134);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eu_stack_lists_the_true_frames),
        cmocka_unit_test(export_and_then_import_gives_the_same_frames_and_registers),
        cmocka_unit_test(a_signed_return_address_survives_the_round_trip),
        cmocka_unit_test(the_vector_length_survives_the_round_trip),
        cmocka_unit_test(the_signing_mask_is_the_cores_own),
        cmocka_unit_test(the_core_carries_the_scenarios_damage),
        cmocka_unit_test(what_a_core_cannot_say_is_refused),
        cmocka_unit_test(export_replaces_only_its_own_files),
        cmocka_unit_test(libraries_keep_their_names_and_go_with_their_export),
        cmocka_unit_test(an_export_beside_its_library_leaves_that_alone),
        cmocka_unit_test(the_foreground_walk_keeps_the_unwinder_open_and_lets_it_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
