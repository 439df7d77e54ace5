/* Cores of a real threaded, dynamically linked process, from gcore and from qemu-user. */
#include "helpers/cores.h"
#include "helpers/guest.h"

#include <string.h>

#define SECRET "Tr0ub4dor-and-3-horses"
#define SOURCE "-O2 -pthread " SOURCE_DIR "/tests/programs/dumps_core.c"
#define CROSS_ROOT "/usr/aarch64-linux-gnu"

enum {
    SIZE_LIMIT = 64 << 10,
    /** Less than a word, so that no way of splitting the secret can hide it. */
    FRAGMENT_LENGTH = 4,
};

/** What the process itself printed of its callers, in the gcore. */
static const char *callers;

static struct outcome in_scratch(const char *commands)
{
    return run_shell("cd %s && PATH=" BUILD_DIR ":$PATH && %s", scratch_path(""), commands);
}

static int dump_with_gcore(void **state)
{
    assert_status(in_scratch("gcc " SOURCE " -o app"), 0);
    struct outcome outcome = in_scratch(
        "SECRET=" SECRET " DEBUGINFOD_URLS= gdb -nx -batch -ex 'handle SIGUSR1 nostop noprint' "
        "-ex run -ex 'gcore core' ./app");
    callers = pcs_after(outcome.out, "caller ");
    assert_status(in_scratch("grep -q " SECRET " core"), 0);
    return 0;
}

static const char *callers_in(const char *scenario)
{
    return strchr(expected_pcs(scratch_path(scenario)), ' ') + 1;
}

/** As text, as bytes in hex, or in a register, whose digits run the other way. */
static void assert_keeps_no_secret(const char *scenario)
{
    const char *text = run_shell("tr -d ' ' <%s", scratch_path(scenario)).out;
    assert_lacks(text, SECRET);
    assert_lacks(text, scratch_path(""));
    for (size_t first = 0; first + FRAGMENT_LENGTH <= strlen(SECRET); first++) {
        const char *forwards = "";
        const char *backwards = "";
        for (size_t i = first; i < first + FRAGMENT_LENGTH; i++) {
            forwards = formatted("%s%02x", forwards, SECRET[i]);
            backwards = formatted("%02x%s", SECRET[i], backwards);
        }
        assert_lacks(text, forwards);
        assert_lacks(text, backwards);
    }
}

static void it_imports_small_keeps_no_secret_and_replays_elsewhere(void **state)
{
    struct outcome outcome =
        in_scratch("mkdir here && truestack import core --exe app --out here/s.yaml");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "thread 1 of 4");
    assert_contains(outcome.out, "agreed by cfi, libdw, libunwind");
    assert_string_equal(callers_in("here/s.yaml"), callers);

    size_t size = 0;
    assert_contains(read_whole_file(scratch_path("here/s.yaml"), &size), "interrupted: true");
    assert_in_range(size, 1, SIZE_LIMIT - 1);
    assert_keeps_no_secret("here/s.yaml");
    assert_status(in_scratch("grep -r " SECRET " here"), 1);
    assert_status(in_scratch("mkdir far && mv here 'far/over there' && cd far && "
                             "truestack run 'over there' -u cfi -u libdw -u libunwind"),
                  0);
}

static void every_thread_imports_and_even_a_greedy_unwinder_keeps_no_environment(void **state)
{
    const char *greedy = build_plugin("tests/programs/greedy_plugin.c");
    const char *all = "";
    for (int thread = 2; thread <= 4; thread++) {
        struct outcome outcome = in_scratch(
            formatted("truestack import core --exe app --thread %d -u %s --force --out t.yaml",
                      thread, greedy));
        assert_status(outcome, 0);
        assert_lacks(outcome.out, "not be judged");
        assert_keeps_no_secret("t.yaml");
        assert_status(in_scratch("truestack run t.yaml"), 0);
        all = formatted("%s%s", all, outcome.out);
    }
    assert_contains(all, " _start+0x");
    assert_contains(all, " idle+0x");
}

static void no_secret_in_registers_locals_the_heap_or_an_idle_library_is_kept(void **state)
{
    // With no tables, libdw and libunwind follow rbp into the heap.
    static const char *const flags[] = {"", "-fno-asynchronous-unwind-tables"};
    const char *greedy = build_plugin("tests/programs/greedy_plugin.c");
    const char *const options[] = {"", formatted("-u libdw -u %s --trust cfi", greedy)};
    scratch_write("private.c", "const char key[] = \"" SECRET "\";");
    assert_status(in_scratch("gcc -shared -fPIC private.c -o libprivate.so"), 0);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        assert_status(
            in_scratch(formatted(
                "gcc -O2 %s " SOURCE_DIR
                "/tests/programs/holds_secrets.c -o holder -Wl,--no-as-needed "
                "./libprivate.so && SECRET=" SECRET " DEBUGINFOD_URLS= gdb -nx -batch "
                "-ex run -ex 'signal SIGILL' -ex 'gcore held' ./holder && grep -q libprivate held",
                flags[i])),
            0);
        for (size_t j = 0; j < COUNT_OF(options); j++) {
            struct outcome outcome = in_scratch(formatted(
                "rm -rf out; truestack import held --exe holder --out out/s.yaml %s", options[j]));
            assert_status(outcome, 0);
            assert_true(i > 0 || strstr(outcome.out, " _start+0x"));
            assert_keeps_no_secret("out/s.yaml");
            assert_status(in_scratch("grep -r " SECRET " out || grep private out/s.yaml"), 1);
            assert_true(i > 0 || in_scratch("truestack run out -u cfi -u libdw").status == 0);
        }
    }
}

static void a_core_from_qemu_finds_its_libraries_in_the_sysroot(void **state)
{
    struct outcome outcome = in_scratch(
        "mkdir arm && cd arm && aarch64-linux-gnu-gcc " SOURCE " -o app && ulimit -c unlimited && "
        "SECRET=" SECRET " qemu-aarch64 -s 65536 -L " CROSS_ROOT " ./app; mv qemu_app_*.core dump");
    assert_status(outcome, 0);
    const char *command = "truestack import arm/dump --exe arm/app --out arm/s.yaml -u cfi";
    assert_contains(in_scratch(command).out, "libc.so.6, which is missing");
    assert_status(in_scratch(formatted("%s --force --sysroot " CROSS_ROOT, command)), 0);

    // qemu's signal trampoline has no table, so the reference ends there.
    const char *found = callers_in("arm/s.yaml");
    assert_memory_equal(found, pcs_after(outcome.out, "caller "), strlen(found));
    assert_contains(read_whole_file(scratch_path("arm/s.yaml"), NULL), "in: handler+0x");
    assert_keeps_no_secret("arm/s.yaml");
    assert_status(in_scratch("truestack run arm/s.yaml"), 0);

    // An update must not make the modules that it cannot find unreadable.
    assert_status(in_scratch("truestack reduce arm/s.yaml -u broken:wrong-sp --out arm/r.yaml"), 0);
    command = "truestack import arm/dump --update --out arm/r.yaml";
    const char *mappings = in_scratch("grep access: arm/r.yaml").out;
    assert_status(in_scratch(command), 0);
    assert_string_equal(in_scratch("grep access: arm/r.yaml").out, mappings);
}

static void the_manuals_five_commands_commit_a_regression_test(void **state)
{
    const char *commands =
        run_shell("awk '/^```$/ && on {exit} on; /^```sh$/ {on = 1}' docs/cores.md").out;
    const char *script = scratch_write("five.sh", commands);
    assert_string_equal(run_shell("wc -l <%s", script).out, "5\n");
    // A walker of frame pointers is wrong in glibc, and the reference stands for the corrected one.
    assert_status(
        in_scratch("mkdir -p project/tests && cd project && cp ../core ../app . && "
                   "cp " BUILD_DIR "/unwinders/example.so mine.so && git init -q && "
                   "git config user.name Test && git config user.email test@example.org && "
                   "sh ../five.sh && git clone -q . ../clone"),
        0);
    assert_string_equal(callers_in("clone/tests/crash.yaml"), callers);
    assert_status(in_scratch("truestack run clone/tests -u project/mine.so"), 1);
    assert_status(in_scratch("truestack run clone/tests -u " BUILD_DIR "/unwinders/cfi.so"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_imports_small_keeps_no_secret_and_replays_elsewhere),
        cmocka_unit_test(every_thread_imports_and_even_a_greedy_unwinder_keeps_no_environment),
        cmocka_unit_test(no_secret_in_registers_locals_the_heap_or_an_idle_library_is_kept),
        cmocka_unit_test(a_core_from_qemu_finds_its_libraries_in_the_sysroot),
        cmocka_unit_test(the_manuals_five_commands_commit_a_regression_test),
    };
    return cmocka_run_group_tests(tests, dump_with_gcore, NULL);
}
