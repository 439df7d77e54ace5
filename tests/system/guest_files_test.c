/* What a guest can read and write, and what it cannot. */
#include "helpers/guest.h"

#include <string.h>

/** It is in no path, so it can only be seen in what a file or a variable holds. */
#define SECRET "hunter2"

static const char *peek(void)
{
    static const char *program;
    if (!program)
        program = build_with_glibc("x86_64", "-O1 -D_GNU_SOURCE tests/programs/peek.c");
    return program;
}

/** Makes a new folder that has `peek` and whatever the commands leave, and returns its path. */
static const char *make_folder(const char *commands)
{
    static int count;
    const char *folder = scratch_path(formatted("folder-%d", count++));
    assert_status(
        run_shell("mkdir %s && cd %s && cp %s peek && %s", folder, folder, peek(), commands), 0);
    return folder;
}

static struct outcome run_in(const char *folder, const char *arguments)
{
    return run_shell("cd %s && " TRUESTACK " run --stop report+0 --guest-output - %s 2>&1", folder,
                     arguments);
}

static void calls_on_files_are_answered_as_linux_answers_them(void **state)
{
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *program =
            build_with_glibc(*arch, "-O1 -D_GNU_SOURCE -pthread tests/programs/file_calls.c");
        const char *folder = make_folder("true");
        assert_status(run_shell("cd %s && " TRUESTACK " run %s --stop main+0 --guest-output - 2>&1",
                                folder, program),
                      0);
        assert_string_equal(run_shell("ls %s", folder).out, "peek\n");
        if (strcmp(*arch, "x86_64") == 0)
            assert_status(run_shell("cd %s && %s", folder, program), 0);
    }
}

static void secrets_reach_no_guest_report_or_core_and_no_host_file_changes(void **state)
{
    const char *folder = make_folder(
        "mkdir home scenario scenario/data && mv peek scenario && echo public > scenario/data/file "
        "&& "
        "for f in home/key beside private scenario/unshared; do echo " SECRET " > $f; done && "
        "chmod 600 private && ln -s ../../private scenario/data/link && ln -s $PWD/private "
        "scenario/data/absolute && "
        "ln -s $PWD/home scenario/data/home && mkfifo scenario/data/fifo");
    const char *paths = formatted("data/link, data/absolute, data/home/key, data/../unshared, "
                                  "../beside, %s/beside, %s/home/key, %s/scenario/unshared, "
                                  "/proc/self/environ, /proc/self/root%s/private, /etc/passwd, "
                                  "data/fifo, ., data, '!data/file', '!data/link', '!new'",
                                  folder, folder, folder, folder);
    assert_status(run_shell("cd %s && echo \"{program: peek, share: data, stop: report+0, args: "
                            "[%s]}\" > scenario/s.yaml",
                            folder, paths),
                  0);
    const char *describe = formatted("find %s -printf '%%p %%s %%m %%T@\\n' | sort", folder);
    const char *before = run_shell("%s", describe).out;

    const char *out = scratch_path("secrets");
    const char *truestack =
        formatted("cd %s && HOME=%s/home TOKEN=" SECRET " " TRUESTACK, folder, folder);
    assert_status(run_shell("mkdir %s && %s run scenario/s.yaml -v --guest-output %s/output --json "
                            "%s/json --html %s/html > %s/report",
                            out, truestack, out, out, out, out),
                  0);
    assert_status(run_shell("%s export scenario/s.yaml --out %s/export", truestack, out), 0);
    assert_status(run_shell("grep -r " SECRET " %s", out), 1);
    // What it may read does get that far.
    assert_status(run_shell("grep -r XXblic %s/export", out), 0);
    assert_string_equal(run_shell("%s", describe).out, before);
    const char *output = read_whole_file(formatted("%s/output", out), NULL);
    assert_string_equal(
        strstr(output, "/etc/passwd"),
        "/etc/passwd: absent\ndata/fifo: absent\n.: data \ndata: absolute file home link \n"
        "data/file: XXblic\n\ndata/file: absent\ndata/link: XX\ndata/link: absent\nnew: XX\nnew: "
        "absent\n");
}

static void the_hosts_processes_and_devices_stay_hidden_when_all_is_shared(void **state)
{
    struct outcome outcome =
        run_in(make_folder("true"), "peek --share / -- /proc /proc/1/status /sys/kernel /dev/tty");
    assert_contains(outcome.out, "/proc: 1000 meminfo self \n/proc/1/status: absent\n/sys/kernel: "
                                 "absent\n/dev/tty: absent\n");
}

static void a_scenario_names_nothing_outside_its_folder(void **state)
{
    static const char *const entries[] = {"share: ..",   "share: [peek, ../beside]", "share: /etc",
                                          "share: link", "stdin: ../beside",         "stdin: link",
                                          "share: ../s2"};
    const char *folder =
        make_folder("mkdir s s2 && mv peek s && echo x > beside && ln -s ../beside s/link");
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        assert_status(run_shell("echo '{program: peek, %s}' > %s/s/s.yaml", entries[i], folder), 0);
        struct outcome outcome = run_in(folder, "s/s.yaml");
        assert_status(outcome, 2);
        assert_contains(outcome.out, "s/s.yaml:1:");
        assert_contains(outcome.out, "lies outside the scenario's folder");
    }
}

static void a_program_may_read_its_libraries_and_nothing_else_beside_them(void **state)
{
    const char *folder = make_folder(
        "mkdir bin lib deep far && echo 'int f;' > f.c && echo " SECRET
        " | tee lib/note bin/note > beside && "
        "gcc -shared f.c -o deep/libdeep.so && cp deep/libdeep.so bin/near.so && cp "
        "deep/libdeep.so far/libfar.so && "
        "gcc -shared f.c -o lib/libown.so.1 -Wl,--no-as-needed,-rpath,'$ORIGIN/../deep' -Ldeep "
        "-ldeep && ln -s libown.so.1 lib/libown.so && "
        "ln -s ../beside bin/link && cp peek bin/other && "
        "gcc -O1 -D_GNU_SOURCE " SOURCE_DIR "/tests/programs/peek.c -o bin/peek "
        "-Wl,--no-as-needed,-rpath,'$ORIGIN/../lib:$ORIGIN/../beside' -Llib -lown");
    struct outcome outcome =
        run_in(formatted("%s/bin", folder),
               formatted("peek -- near.so . note link other %s/lib/note %s/beside %s/far/libfar.so",
                         folder, folder, folder));
    assert_status(outcome, 0);
    assert_contains(outcome.out, "near.so: \177ELF");
    assert_contains(outcome.out, ".: \nnote: absent\nlink: absent\nother: absent\n");
    assert_contains(outcome.out, "libfar.so: absent\n");
    assert_lacks(outcome.out, SECRET);
}

static void an_error_names_the_files_that_were_denied(void **state)
{
    const char *folder = make_folder("echo x > data");
    struct outcome outcome = run_in(folder, "peek -- /etc/passwd nothing data data =1");
    assert_status(outcome, 2);
    assert_contains(outcome.out, "exited with status 1");
    assert_contains(outcome.out, "it was denied 'data', '/etc/passwd' (see --share)");
}

static void a_share_is_found_by_the_path_that_names_it(void **state)
{
    const char *folder = make_folder(
        "mkdir -p a/b lib && echo -n 1 > lib/f && echo -n 2 > a/b/g && ln -s lib linked");
    assert_contains(run_in(formatted("%s/a/b", folder),
                           "../../peek --share ../../lib --share g -- ../../lib/f g . ../..")
                        .out,
                    "../../lib/f: 1\ng: 2\n.: g \n../..: _ lib \n");
    assert_contains(run_in(folder, "peek --share $PWD/linked/ -- $PWD/linked/f lib/f").out,
                    "/linked/f: 1\nlib/f: 1\n");
}

static void the_guest_sees_the_same_from_any_folder(void **state)
{
    static const char arguments[] = "--share data -- . .. / /tmp /proc/self/maps "
                                    "/proc/self/task/1000/comm "
                                    "/proc/self/cmdline data '#data' '#/usr' /dev/urandom";
    const char *first = run_in(make_folder("echo x > data"), formatted("peek %s", arguments)).out;
    const char *second =
        run_in(make_folder("echo x > data && mkdir -p a/b && mv peek a/b/renamed && touch more"),
               formatted("a/b/renamed %s", arguments))
            .out;
    const char *end = strstr(first, "/dev/urandom: ");
    assert_non_null(end);
    assert_contains(first, "[stack]");
    assert_contains(first, "owner 1000, date 1577836800\n");
    assert_memory_equal(first, second, (size_t)(end - first) + strlen("/dev/urandom: ") + 8);
}

static void options_add_to_a_scenarios_keys_or_replace_them(void **state)
{
    const char *folder =
        make_folder("mkdir s && mv peek s && echo -n own > s/in && echo -n other > in && "
                    "echo '{program: peek, args: [/dev/stdin, =3], stdin: in, env: {A: 1, B: a b}, "
                    "exit_status: 3}' > s/s.yaml");
    struct outcome outcome = run_in(folder, "s/s.yaml");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "A=1\nB=a b\n/dev/stdin: own\n");
    outcome = run_in(
        folder,
        "s/s.yaml --env A=2 --env C= --stdin in --exit-status 0 --share in -- /dev/stdin ../in");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "A=2\nB=a b\nC=\n/dev/stdin: other\n../in: other\n");
    assert_contains(run_in(folder, "s/s.yaml --stdin /dev/null").out, "/dev/stdin: \n");
    assert_contains(run_in(folder, "s/s.yaml -- =0").out, "exited with status 0, not 3,");
}

static void a_replay_and_a_reduced_scenario_start_the_program_alike(void **state)
{
    static const char launch[] =
        "--env \"A=it's\" --stdin in --share data --exit-status 4 -- 'a b' '' /dev/stdin data =4";
    static const char expected[] = "A=it's\na b: absent\n: absent\n/dev/stdin: i\ndata: d\n";
    const char *folder = make_folder("echo -n i > in && echo -n d > data && mkdir elsewhere");
    struct outcome outcome = run_in(folder, formatted("peek -u fp %s", launch));
    assert_status(outcome, 1);
    const char *replay = strstr(outcome.out, "replay: ");
    assert_non_null(replay);
    replay = strstr(replay, " run ") + strlen(" run ");
    assert_contains(run_in(folder, formatted("%.*s", (int)strcspn(replay, "\n"), replay)).out,
                    expected);

    const char *reduce = formatted("cd %s && " TRUESTACK " reduce -u fp stops.yaml", folder);
    assert_status(
        run_shell("echo '{program: peek, stop: report+0}' > %s/stops.yaml && %s --out r.yaml %s",
                  folder, reduce, launch),
        0);
    assert_contains(run_in(folder, "r.yaml").out, expected);
    assert_contains(run_shell("%s --out elsewhere/r.yaml %s", reduce, launch).err,
                    "--out must name a file there");
    assert_contains(run_shell("%s --out elsewhere/r.yaml --stdin in", reduce).err,
                    "run this one with --stdin /");
}

static struct outcome run_source(const char *body, const char *options)
{
    const char *source = formatted("#include <fcntl.h>\n#include <sys/mman.h>\n#include "
                                   "<unistd.h>\nchar block[1 << 20];\nint main() { %s }\n",
                                   body);
    return run_shell(TRUESTACK " run %s %s 2>&1",
                     build_with_glibc("x86_64", scratch_write("source.c", source)), options);
}

static void a_write_through_a_shared_mapping_stays_in_the_guest(void **state)
{
    const char *path = scratch_write("mapped", "host");
    const char *body = formatted(
        "int f = open(\"%s\", O_RDWR); *(char *)mmap(0, 4, PROT_WRITE, MAP_SHARED, f, 0) = 'g';"
        "write(1, block, read(f, block, 9));"
        "return mmap(0, 4, PROT_READ, MAP_SHARED, f, 0) != MAP_FAILED;",
        path);
    struct outcome outcome =
        run_source(body, formatted("--stop main --share %s --guest-output -", path));
    assert_status(outcome, 0);
    assert_contains(outcome.out, "gost");
    assert_string_equal(read_whole_file(path, NULL), "host");
}

static void output_is_written_once_even_if_the_guest_runs_away(void **state)
{
    static const char body[] =
        "write(1, \"<a\", 2); for (int i = 0; i < 30000; i++) {} write(2, \"b>\", 2);";
    assert_contains(run_source(body, "--from main --stop new --guest-output -").out, "<ab>");
    const char *out = scratch_path("ran-away");
    assert_status(run_source(formatted("%s for (;;) {}", body),
                             formatted("--max-instructions 400000 --guest-output %s", out)),
                  2);
    assert_string_equal(read_whole_file(out, NULL), "<ab>");
    assert_contains(run_source(body, formatted("--guest-output %s", out)).out,
                    "would replace this file");
}

static void passing_a_limit_on_files_is_an_error(void **state)
{
    static const char *const cases[][2] = {
        {"for (;;) open(\"/dev/null\", O_RDONLY);", "limit of 1024 open files"},
        {"pwrite(creat(\"f\", 0666), block, 1, 1L << 40);", "limit of 256 MiB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = run_source(cases[i][0], "--stop main+0");
        assert_status(outcome, 2);
        assert_contains(outcome.out, cases[i][1]);
    }
}

static void bad_values_are_refused_by_name(void **state)
{
    static const char *const cases[][2] = {
        {"peek --env HOME", "--env: 'HOME' is not NAME=VALUE"},
        {"peek --share nothing", "--share: cannot find 'nothing'"},
        {"peek --share /dev/null", "neither a regular file nor a folder"},
        {"peek --stdin .", "--stdin: '.' is not a regular file"},
        {"peek --exit-status 256", "from 0 to 255"},
        {"peek --stdin in --guest-output in --force", "would replace an input"},
        {"s.yaml -- x", "this scenario runs none"},
    };
    const char *folder = make_folder("touch in && echo 'functions: {report: {}}' > s.yaml");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = run_in(folder, cases[i][0]);
        assert_status(outcome, 2);
        assert_contains(outcome.out, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_on_files_are_answered_as_linux_answers_them),
        cmocka_unit_test(secrets_reach_no_guest_report_or_core_and_no_host_file_changes),
        cmocka_unit_test(the_hosts_processes_and_devices_stay_hidden_when_all_is_shared),
        cmocka_unit_test(a_scenario_names_nothing_outside_its_folder),
        cmocka_unit_test(a_program_may_read_its_libraries_and_nothing_else_beside_them),
        cmocka_unit_test(an_error_names_the_files_that_were_denied),
        cmocka_unit_test(a_share_is_found_by_the_path_that_names_it),
        cmocka_unit_test(the_guest_sees_the_same_from_any_folder),
        cmocka_unit_test(options_add_to_a_scenarios_keys_or_replace_them),
        cmocka_unit_test(a_replay_and_a_reduced_scenario_start_the_program_alike),
        cmocka_unit_test(a_write_through_a_shared_mapping_stays_in_the_guest),
        cmocka_unit_test(output_is_written_once_even_if_the_guest_runs_away),
        cmocka_unit_test(passing_a_limit_on_files_is_an_error),
        cmocka_unit_test(bad_values_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
