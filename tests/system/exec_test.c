/* exec:COMMAND: the protocol, and commands that misbehave. */
#include "helpers/probe.h"

#include <string.h>

#define CHAIN "scenarios/basics/frame-pointer-chain.yaml"
#define PYTHON "/usr/bin/python3 -S "
#define EXAMPLE "'exec:" PYTHON "unwinders/example/example.py'"
#define CALL_BY_CALL "'exec:" PYTHON "tests/programs/call_by_call.py'"
#define INQUISITIVE PYTHON "tests/programs/inquisitive.py "

static void the_python_example_answers_as_the_c_one_does(void **state)
{
    struct run run = run_truestack("run " CHAIN " -u example -u " EXAMPLE);
    json_t *cases = json_object_get(run.json, "cases");
    assert_true(json_array_size(cases) >= 8);
    for (size_t i = 0; i < json_array_size(cases); i += 2) {
        json_t *in_c = json_array_get(cases, i);
        json_t *in_python = json_array_get(cases, i + 1);
        assert_contains(string_at(in_python, "unwinder"), "exec:");
        assert_string_equal(string_at(in_c, "status"), string_at(in_python, "status"));
        assert_true(
            json_equal(json_object_get(in_c, "verdicts"), json_object_get(in_python, "verdicts")));
    }
    assert_true(verdict_count(json_array_get(cases, 1), "exact") > 0);
}

static void previews_change_no_verdict_under_any_damage(void **state)
{
    struct run run =
        run_truestack("run scenarios/damage/each-read-fails.yaml scenarios/damage/every-cut.yaml "
                      "scenarios/damage/smashed-return.yaml scenarios/damage/no-frame-pointer.yaml "
                      "--arch x86_64 --max-stops 60 "
                      "-u " CALL_BY_CALL " -u " EXAMPLE);
    json_t *cases = json_object_get(run.json, "cases");
    static const char *const keys[] = {"status", "stops", "verdicts", "recovered_frames"};
    int64_t stops = 0;
    for (size_t i = 0; i < json_array_size(cases); i += 2) {
        json_t *waiting = json_array_get(cases, i);
        json_t *previewing = json_array_get(cases, i + 1);
        assert_contains(string_at(waiting, "unwinder"), "call_by_call");
        for (size_t key = 0; key < COUNT_OF(keys); key++)
            assert_true(json_equal(json_object_get(waiting, keys[key]),
                                   json_object_get(previewing, keys[key])));
        stops += verdict_count(waiting, "exact");
    }
    assert_true(stops > 0);
}

static void a_walk_that_reads_what_the_last_one_did_waits_for_no_reply(void **state)
{
    const char *asked = scratch_path("asked");
    const char *said = scratch_path("said");
    run_text("arch: x86_64\nstop: [main.one, main.two]\nexpect: safe\nfunctions:\n  main:\n"
             "    asm: |\n      push $1\n      push $0\n      mov %rsp, %rbp\n"
             "      one: movq $2, 8(%rbp)\n"
             "      two: mov $60, %eax\n      xor %edi, %edi\n      syscall\n",
             formatted("-u 'exec:tee -a %s | " PYTHON "unwinders/example/example.py | tee -a %s'",
                       asked, said));
    assert_string_equal(run_shell("grep -c '^ok' %s", asked).out, "3\n");
    assert_string_equal(run_shell("grep -c '^&read' %s", said).out, "3\n");
    assert_contains(read_whole_file(said, NULL), "&report pc=0x1\n");
    assert_contains(read_whole_file(said, NULL), "&report pc=0x2\n");
}

static void bytes_are_previewed_as_damage_leaves_them(void **state)
{
    const char *walker = scratch_write(
        "bytes.sh", "while read -r request pc sp rest; do case $request in\n"
                    "truestack) echo unwinder 1;;\nopen) echo ok previews;;\n"
                    "walk) echo \"$rest\" >>\"$1\"; echo \"&read ${sp#sp=} 2\"; echo '&read 8 2'\n"
                    "      echo '&read_register 3'; echo '&read_register 6'\n"
                    "      echo \"&report $pc\"; echo unstated;;\n*) echo ok;;\nesac; done\n");
    const char *log = scratch_path("walks");
    run_text("arch: x86_64\nstop: [main.one, main.two]\nexpect: safe\n"
             "damage: [{set: rbx, to: 7}, {withhold: rbp}]\nfunctions:\n  main:\n"
             "    asm: |\n      push $1\n      one: movq $0x1234, (%rsp)\n"
             "      two: mov $60, %eax\n      xor %edi, %edi\n      syscall\n",
             formatted("-u 'exec:sh %s %s'", walker, log));
    assert_contains(read_whole_file(log, NULL), ",0x2,3412 read_register=0x3,0x7\n");
}

static void the_replay_of_a_command_with_quotes_and_spaces_runs_it_again(void **state)
{
    const char *copy = scratch_write(
        "it's a: $walker.py", read_whole_file(SOURCE_DIR "/unwinders/example/example.py", NULL));
    const char *label =
        scratch_write("label", formatted("exec:" PYTHON "\"%.*s\\$walker.py\"",
                                         (int)(strlen(copy) - strlen("$walker.py")), copy));
    struct run run =
        run_truestack("run " CHAIN " --arch x86_64 --stop middle+0 -u \"$(cat %s)\"", label);
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), "middle", "caller skipped");
    struct outcome replay = run_shell("%s", string_at(finding, "replay"));
    assert_status(replay, 1);
    assert_contains(replay.out, "caller skipped");
}

static void calls_give_what_the_scenario_put_there(void **state)
{
    const char *scenario = scratch_write(
        "known.yaml", "arch: x86_64\nfunctions:\n  main:\n    asm: |\n"
                      "      movabs $0x1122334455667788, %rax\n      movq %rax, %xmm1\n"
                      "      punpcklqdq %xmm1, %xmm1\n      mov %rax, (%rsp)\n"
                      "      here: mov $60, %eax\n      xor %edi, %edi\n      syscall\n");
    struct outcome shown = run_shell(
        TRUESTACK " show %s --stop main.here -u \"exec:" INQUISITIVE "'' 'read {sp} 3' "
                  "'read_word {sp}' 'read_register 18' 'read 8 1' 'read_extra npc' mappings "
                  "'find_symbol {id} main' 'find_symbol {id} absent' 'read_section {id} .text'\"",
        scenario);
    assert_contains(shown.err, "open arch=x86_64 big_endian=0 sp_register=7 fp_register=6 ");
    assert_contains(shown.err, "read -> ok 887766\nread_word -> ok 0x1122334455667788\n"
                               "read_register -> ok 0x11223344556677881122334455667788\n"
                               "read -> no\nread_extra -> no\n");
    assert_contains(shown.err, ",rw-,[stack]");
    assert_contains(shown.err, "find_symbol -> ok 0x40");
    assert_contains(shown.err, "find_symbol -> no\n");
    assert_contains(shown.err, "48b88877665544332211");
}

static json_t *at_the_entry(const char *arguments)
{
    return case_of(run_truestack("run " CHAIN " --arch x86_64 --stop _start+0 "
                                 "-u \"exec:" INQUISITIVE "%s\"",
                                 arguments),
                   NULL, NULL, NULL);
}

static void what_a_command_declares_is_judged(void **state)
{
    assert_int_equal(verdict_count(at_the_entry("reports=sp 'report pc={pc} sp={sp}'"), "exact"),
                     1);
    finding_of(at_the_entry("reports=sp 'report pc={pc}'"), NULL, "wrong sp");
    finding_of(at_the_entry("reports=registers 'report pc={pc} r3=0x77'"), NULL, "wrong register");
    finding_of(at_the_entry("habits=unchecked_reads 'read_word 8'"), NULL, "wild read");
    assert_int_equal(
        verdict_count(at_the_entry("'' 'report pc={pc}' 'report pc=1 guess=1'"), "gave_up"), 1);
}

static void a_command_that_cannot_begin_gets_an_error_that_says_why(void **state)
{
    static const char *const trials[][2] = {
        {"./no-such-walker", "status 127: /bin/sh: 1: ./no-such-walker: not found"},
        {"echo hello", "began with 'hello'"},
        {"echo unwinder 2", "version 2 of the protocol"},
        {"echo unwinder 1 report=sp", "did you mean 'reports'?"},
        {"echo unwinder 1 reports=pc", "unknown reports=pc"},
        {"echo unwinder 1; echo refuse no licence; cat >/dev/null", "cannot start: no licence"},
        {"", "name a command"},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        struct outcome outcome =
            run_shell(TRUESTACK " run " CHAIN " --arch x86_64 -u 'exec:%s' 2>&1", trials[i][0]);
        assert_status(outcome, 2);
        assert_contains(outcome.out, trials[i][1]);
    }
}

struct unruly {
    const char *option;
    /** On the command line of every process that it starts. */
    const char *folder;
};

/** Before it does `deed`, it starts one child in its own group and one in another session. */
static struct unruly unruly(const char *deed)
{
    static unsigned count;
    const char *folder = scratch_path(formatted("unruly-%u.d", count++));
    assert_status(run_shell("mkdir %s && mkfifo %s/never", folder, folder), 0);
    return (struct unruly){
        formatted("--arch x86_64 --expect safe -u \"exec:sh tests/programs/unruly.sh "
                  "'cat %s/never & setsid cat %s/never & %s' %s\"",
                  folder, folder, deed, folder),
        folder};
}

static void assert_nothing_is_left(struct unruly command)
{
    // The bracket keeps the pattern from matching the shell that holds it.
    assert_status(run_shell("while grep -qs '[/]%s' /proc/[0-9]*/cmdline; do sleep 0.05; done",
                            command.folder + 1),
                  0);
}

static void a_command_that_misbehaves_costs_one_stop_and_leaves_nothing(void **state)
{
    static const char *const trials[][3] = {
        {"echo oops >&2; exit 3", "crash", "It exited with status 3: oops."},
        {"kill -SEGV \\$\\$", "crash", "It was killed by SIGSEGV"},
        {"echo crash caught a panic; continue", "crash", "It caught a panic."},
        {"echo debugging", "crash", "It printed 'debugging', which"},
        {"echo read_word 0x10000000000000000", "crash", "It printed 'read_word 0x1"},
        {"echo find_symbol 9 main", "crash", "It printed 'find_symbol 9 main'"},
        {"cat /dev/zero", "crash", "It printed a line of over"},
        {"yes report pc=1", "hang", "limit of frames"},
        {"yes \\\"&report pc=1\\\"", "hang", "limit of frames"},
        {"wait", "hang", "limit of time"},
        {"(while :; do :; done)", "hang", "limit of time"},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        struct unruly command = unruly(trials[i][0]);
        struct run run = run_truestack("run " CHAIN " %s --timeout 0.5", command.option);
        json_t *result = case_of(run, NULL, NULL, NULL);
        assert_contains(run.outcome.out, trials[i][2]);
        assert_null(strstr(run.outcome.out, "It crashed at"));
        assert_int_equal(verdict_count(result, trials[i][1]), 1);
        assert_int_equal(verdict_count(result, "gave_up") + verdict_count(result, "exact"),
                         number_at(result, "stops") - 1);
        assert_nothing_is_left(command);
    }
}

static void nothing_is_left_after_a_sound_run_or_a_signal(void **state)
{
    struct unruly command = unruly(":");
    assert_status(run_truestack("run " CHAIN " %s", command.option).outcome, 0);
    assert_nothing_is_left(command);

    // To the whole group, as from a terminal or `timeout`, and to truestack alone.
    static const char *const signals[] = {"-INT -$!", "-KILL -$!", "-KILL $!"};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        command = unruly(": >\\$2/ready; wait");
        assert_status(run_shell("setsid env --default-signal " TRUESTACK " run " CHAIN " %s & "
                                "until [ -e %s/ready ]; do sleep 0.01; done; kill %s; wait",
                                command.option, command.folder, signals[i]),
                      0);
        assert_nothing_is_left(command);
    }
}

static void known_findings_go_by_the_name_that_a_command_declares(void **state)
{
    struct run run = run_text("arch: x86_64\nstop: leaf+0\n"
                              "functions: {main: {calls: leaf}, leaf: {frame: leaf}}\n"
                              "known: [{in: leaf, unwinder: example.py}]\n",
                              "-u " EXAMPLE);
    assert_string_equal(string_at(case_of(run, NULL, NULL, NULL), "status"), "xfail");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_python_example_answers_as_the_c_one_does),
        cmocka_unit_test(previews_change_no_verdict_under_any_damage),
        cmocka_unit_test(a_walk_that_reads_what_the_last_one_did_waits_for_no_reply),
        cmocka_unit_test(bytes_are_previewed_as_damage_leaves_them),
        cmocka_unit_test(the_replay_of_a_command_with_quotes_and_spaces_runs_it_again),
        cmocka_unit_test(calls_give_what_the_scenario_put_there),
        cmocka_unit_test(what_a_command_declares_is_judged),
        cmocka_unit_test(a_command_that_cannot_begin_gets_an_error_that_says_why),
        cmocka_unit_test(a_command_that_misbehaves_costs_one_stop_and_leaves_nothing),
        cmocka_unit_test(nothing_is_left_after_a_sound_run_or_a_signal),
        cmocka_unit_test(known_findings_go_by_the_name_that_a_command_declares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
