/* No command loses a user's file, or its own output. */
#include "helpers/test.h"

#include <sys/stat.h>
#include <unistd.h>

#define SCENARIO "arch: x86_64\nfunctions: {main: {calls: leaf}, leaf: {}}\n"

static struct outcome in_scratch(const char *command)
{
    return run_shell("cd %s && t=" TRUESTACK " && %s", scratch_path(""), command);
}

static int make_inputs(void **state)
{
    scratch_write("one.yaml", SCENARIO);
    scratch_write("real.yaml", "program: a.out\n");
    scratch_write("known.yaml", "");
    scratch_write("notes.txt", "mine\n");
    scratch_write("other.json", "{\"cases\": []}\n");
    scratch_write("other.xml", "<?xml version=\"1.0\"?>\n<testsuites name=\"pytest\"/>\n");
    return in_scratch("mkdir -p folder/below && cp one.yaml folder/below/two.yaml && "
                      "$t export one.yaml --stop leaf --out exported && "
                      "cp exported/program a.out && cp exported/core core && "
                      "cp " BUILD_DIR "/unwinders/fp.so mine.so && "
                      "cp " SOURCE_DIR "/unwinders/example/example.py 'my walker.py' && "
                      "$t run one.yaml --json shard.json && "
                      "$t run one.yaml --shard 1/2 --json 1.json && "
                      "$t run one.yaml --shard 2/2 --json 2.json && "
                      "ln -s one.yaml soft && ln one.yaml hard && ln -s new dangling")
        .status;
}

static void assert_refused(const char *command, const char *cause)
{
    static const char listing[] = "find . -type f | sort | xargs -d '\\n' cksum";
    const char *before = in_scratch(listing).out;
    struct outcome outcome = in_scratch(formatted("$t %s", command));
    assert_status(outcome, 2);
    assert_contains(outcome.err, cause);
    assert_string_equal(outcome.out, "");
    assert_string_equal(in_scratch(listing).out, before);
}

static void no_input_is_replaced_even_by_force(void **state)
{
    static const char *const slips[] = {
        "run one.yaml --junit folder/../one.yaml",
        "run one.yaml --json soft",
        "run one.yaml --html hard",
        "run folder --json folder/below/two.yaml",
        "run real.yaml --json a.out",
        "run one.yaml -u ./mine.so --json mine.so",
        "run one.yaml -u guest:a.out:main --json a.out",
        "run one.yaml -u \"exec:python3 'my walker.py'\" --json 'my walker.py'",
        "run one.yaml -u 'exec:cat<notes.txt|cat' --json notes.txt",
        "run one.yaml --baseline known.yaml --json known.yaml",
        "merge shard.json --json shard.json",
        "reduce one.yaml -u fp --out soft",
        "port -u ./mine.so --arch x86_64 --out mine.so",
        "import core --exe a.out --out core",
        "import core --exe a.out -u ./mine.so --out mine.so",
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        assert_refused(formatted("%s --force", slips[i]), "would replace an input");
}

static void two_outputs_do_not_share_a_file(void **state)
{
    assert_refused("run one.yaml --junit new --html ./new --force", "two purposes");
    assert_refused("run one.yaml --junit new --json dangling", "two purposes");
    assert_refused("run one.yaml --baseline new --update-baseline --json new", "two purposes");
    assert_refused("run one.yaml --json shard.json >>shard.json", "standard output and --json");
    assert_status(in_scratch("$t run one.yaml --json /dev/null --html /dev/null >/dev/null"), 0);
}

static void a_file_of_another_kind_is_replaced_only_by_force(void **state)
{
    static const char *const slips[] = {
        "run --html a.out one.yaml",
        "run one.yaml --json other.json",
        "run one.yaml --junit other.xml",
        "run one.yaml --html shard.json",
        "merge shard.json --junit core",
        "merge --json 1.json 2.json",
        "reduce one.yaml -u fp --out real.yaml",
        "port -u fp --arch x86_64 --out one.yaml",
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        assert_refused(slips[i], "--force");
    assert_status(in_scratch("echo x >forced && $t run one.yaml --json forced --force"), 0);
    assert_contains(read_whole_file(scratch_path("forced"), NULL), "\"cases\"");
}

static void a_campaign_does_not_take_over_a_folder_of_the_users(void **state)
{
    assert_status(in_scratch("mkdir -p afl/seeds && echo mine >afl/seeds/000"), 0);
    assert_refused("fuzz --afl -u cfi --runs 1 --out .", "not from an earlier campaign");
}

static void an_export_replaces_and_removes_only_what_an_export_wrote(void **state)
{
    static const char *const changes[] = {
        "echo mine >e/core",
        "cp mine.so e/program",
        "echo 'with confirm off -- add-symbol-file mine.so -o 0x1000' >>e/backtrace.gdb",
        "ln -sf ../notes.txt e/core",
    };
    // Exports have not always had checksums.
    static const char *const ages[] = {":", "sed -i '/^#/d' e/backtrace.gdb"};
    scratch_write("two.yaml", "arch: x86_64\n"
                              "modules: {libf.so: {}}\n"
                              "functions: {main: {calls: f}, f: {module: libf.so}}\n");
    for (size_t age = 0; age < COUNT_OF(ages); age++) {
        const char *prepare = formatted(
            "rm -rf e && $t export two.yaml --stop f --out e && cp mine.so e && %s", ages[age]);
        for (size_t i = 0; i < COUNT_OF(changes); i++) {
            assert_status(in_scratch(formatted("%s && %s", prepare, changes[i])), 0);
            assert_refused("export one.yaml --stop leaf --out e", "not as an export left it");
        }
        const char *again = "$t export one.yaml --stop leaf --out e";
        assert_contains(in_scratch(formatted("%s && %s && echo e/*", prepare, again)).out,
                        "e/frames.txt e/mine.so e/program");
        assert_status(in_scratch(formatted("%s && %s && cp mine.so e/libf.so && %s --force && "
                                           "cmp mine.so e/mine.so && cmp mine.so e/libf.so",
                                           prepare, changes[2], again)),
                      0);
    }
    assert_status(in_scratch("$t export e/program --stop main --out e && cp one.yaml e/core"), 0);
    assert_refused("export e/core --stop leaf --out e --force", "would replace an input");
}

static void an_export_that_cannot_be_finished_leaves_the_earlier_one(void **state)
{
    assert_status(in_scratch("cp -r exported before && (ulimit -f 64; "
                             "! $t export one.yaml --stop main --out exported) && "
                             "diff -r before exported"),
                  0);
}

static void an_empty_file_and_an_earlier_output_are_replaced(void **state)
{
    assert_status(in_scratch("touch j x h r"), 0);
    for (int i = 0; i < 2; i++) {
        assert_status(in_scratch("$t run one.yaml --json j --junit x --html h"), 0);
        assert_status(in_scratch("$t reduce one.yaml -u fp --out r"), 0);
    }
    assert_status(in_scratch("$t port -u fp --arch x86_64 --out r"), 1);
}

static void a_place_that_cannot_be_written_is_refused_before_the_work(void **state)
{
    assert_refused("run one.yaml --junit absent/report.xml", "cannot write: No such file");
    assert_refused("run one.yaml --baseline absent/b --update-baseline", "cannot write: No such");
    assert_refused("port -u fp --arch x86_64 --out folder", "cannot write: Is a directory");
}

static void a_replaced_file_keeps_its_links_its_owner_and_its_mode(void **state)
{
    const char *path = scratch_write("kept", "");
    uid_t owner = geteuid() == 0 ? 1234 : geteuid();
    gid_t group = geteuid() == 0 ? 4321 : getegid();
    assert_int_equal(chown(path, owner, group), 0);
    assert_status(in_scratch("chmod 640 kept && ln -s ../kept folder/link && "
                             "$t run one.yaml -u fp --baseline folder/link --update-baseline && "
                             "test -L folder/link && grep -q leaf kept"),
                  0);
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_uid, owner);
    assert_int_equal(status.st_gid, group);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0640);
}

static void a_report_on_standard_output_adds_to_what_is_there(void **state)
{
    struct outcome outcome =
        in_scratch("echo earlier >log && $t run one.yaml --json /dev/stdout >>log && cat log");
    assert_contains(outcome.out, "earlier\n");
    assert_contains(outcome.out, "\"cases\"");
}

static void lost_standard_output_fails_the_command(void **state)
{
    static const char *const commands[] = {
        "run one.yaml --tap",
        "reduce one.yaml -u fp",
        "show one.yaml --stop leaf",
        "merge shard.json",
        "list",
        "--version",
        "run --help",
    };
    static const char *const redirections[][2] = {
        {">/dev/full", "No space left"},
        {">&-", "Bad file descriptor"},
        {"<&- >&-", "Bad file descriptor"},
        {"3<>pipe >pipe 3<&-", "Broken pipe"},
    };
    assert_status(in_scratch("mkfifo pipe"), 0);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        for (size_t j = 0; j < COUNT_OF(redirections); j++) {
            struct outcome outcome =
                in_scratch(formatted("$t %s %s", commands[i], redirections[j][0]));
            assert_status(outcome, 2);
            assert_contains(outcome.err,
                            formatted("cannot write to standard output: %s", redirections[j][1]));
        }
    assert_status(in_scratch("$t run one.yaml <&- 2>&-"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_input_is_replaced_even_by_force),
        cmocka_unit_test(two_outputs_do_not_share_a_file),
        cmocka_unit_test(a_file_of_another_kind_is_replaced_only_by_force),
        cmocka_unit_test(a_campaign_does_not_take_over_a_folder_of_the_users),
        cmocka_unit_test(an_export_replaces_and_removes_only_what_an_export_wrote),
        cmocka_unit_test(an_export_that_cannot_be_finished_leaves_the_earlier_one),
        cmocka_unit_test(an_empty_file_and_an_earlier_output_are_replaced),
        cmocka_unit_test(a_place_that_cannot_be_written_is_refused_before_the_work),
        cmocka_unit_test(a_replaced_file_keeps_its_links_its_owner_and_its_mode),
        cmocka_unit_test(a_report_on_standard_output_adds_to_what_is_there),
        cmocka_unit_test(lost_standard_output_fails_the_command),
    };
    return cmocka_run_group_tests(tests, make_inputs, NULL);
}
