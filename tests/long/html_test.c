/* The HTML report, used in Chromium and in Firefox as a user would. */
#include "helpers/awkward.h"
#include "helpers/browser.h"
#include "helpers/report.h"
#include "support/map.h"
#include "support/random.h"
#include "support/text.h"

#include <string.h>
#include <unistd.h>

#define CROSS "\xe2\x9c\x97"
#define TIMES "\xc3\x97"
#define NORETURN CORPUS_DIR "/noreturn-x86_64-gcc-O2"
/** It pushes a word and has no rule for it, so just the instructions at +2 and +3 are wrong. */
#define CARELESS "{bytes: 6a 07 90 58 c3 cc, unwind_info: {bytes: '00'}}"

#define assert_reads(selector, text) assert_string_equal(browser_read(selector), text)
#define assert_at(place) assert_reads("#walks-title code", place)

/** The address of the page of `truestack run ARGUMENTS`. Both browsers get the same file. */
static const char *page_of(const char *arguments)
{
    const char *path = scratch_path(formatted("%lx.html", mix_string(0, arguments)));
    if (access(path, F_OK) != 0)
        run_shell(TRUESTACK " run --html %s %s", path, arguments);
    return formatted("file://%s", path);
}

static void open_worst_failure(const char *arguments)
{
    browser_open(page_of(arguments));
    browser_press("n");
}

static const char *careless(void)
{
    return scratch_write("careless.yaml",
                         "arch: x86_64\nfunctions:\n  main: {calls: f}\n  f: " CARELESS "\n");
}

/** Two scenarios for two unwinders. Only `careless` fails, and only on x86_64 does it run. */
static const char *mixed(void)
{
    return formatted("scenarios/basics/one-function.yaml %s --arch x86_64 --arch aarch64 -u cfi "
                     "-u libdw",
                     careless());
}

/** Of its 204 functions, f123 is the worst, and f5 fails more often but only by giving up. */
static const char *many_functions(void)
{
    struct text yaml = {0};
    text_add(&yaml, "arch: x86_64\nfunctions:\n  main: {calls: [f1");
    for (int i = 2; i <= 202; i++)
        text_add(&yaml, ", f%d", i);
    text_add(&yaml, "]}\n");
    for (int i = 1; i <= 202; i++)
        text_add(&yaml, "  f%d: %s\n", i,
                 i == 123 ? CARELESS
                 : i == 5 ? "{bytes: 90 90 90 90 c3, unwind_info: none}"
                          : "{bytes: c3, unwind_info: {bytes: '00'}}");
    const char *path = scratch_write("many.yaml", text_string(&yaml));
    text_deinit(&yaml);
    return path;
}

static const char *run_in_page(const char *helper)
{
    return browser_evaluate(
        read_whole_file(formatted(SOURCE_DIR "/tests/helpers/%s", helper), NULL));
}

static void the_page_opens_with_the_worst_cause_explained(void **state)
{
    const char *arguments =
        scratch_write("three.yaml", "arch: x86_64\nfunctions:\n  main: {calls: [h, f, g]}\n"
                                    "  h: {bytes: 90 90 90 90 c3, unwind_info: none}\n"
                                    "  f: " CARELESS "\n  g: " CARELESS "\n");
    browser_open(page_of(arguments));
    assert_contains(run_shell(TRUESTACK " run %s", arguments).out,
                    formatted("CAUSE 1: %s; %s\n   %s\n", browser_read("[open] > summary strong"),
                              browser_read("[open] .blame"),
                              browser_read("[open] > summary .faint")));
    assert_reads("#causes h2", "Failing: 3 findings of 2 causes");
    assert_reads(".blames", "Blame: the program's tables for 2 findings of 1 cause "
                            "the program's lack of tables for 1 finding of 1 cause");
    assert_reads(".cause > summary strong", "frame invented (wrong)\nstopped early (gave_up)");
    assert_contains(browser_read(".cause[open]"), "The table says cfa=rsp+8");
    browser_click(".aside summary", "1 more finding");
    browser_click(".found", "g+0x2");
    assert_at("g+0x2");
}

static void a_click_shows_frames_slots_and_reads_and_words_say_what_colours_do(void **state)
{
    open_worst_failure(careless());
    assert_reads(".instruction", "+0x0 push 7 cfa=rsp+8 exact\n"
                                 "+0x2 nop " CROSS " wrong\n"
                                 "+0x3 pop rax " CROSS " wrong\n"
                                 "+0x4 ret exact\n"
                                 "+0x5 int3 not walked");
    browser_click(".instruction", "pop rax");
    assert_at("f+0x3");
    assert_reads("#walks h4", CROSS " wrong at 1 stop");
    assert_contains(browser_read(".differs .reported"), "0x7 sp=S-0x8");
    assert_contains(browser_read("#walks"), "8 bytes at S-0x10 (f's locals)");
    assert_contains(browser_read("#walks"), "#0 f: return address");
}

static void an_address_names_an_instruction_in_another_tab_and_another_run(void **state)
{
    open_worst_failure(mixed());
    browser_click(".instruction", "pop rax");
    const char *fragment = browser_evaluate("location.hash");
    assert_contains(fragment, "careless.yaml&arch=x86_64&unwinder=cfi&at=f+0x3");
    const char *url = browser_evaluate("location.href");
    browser_change_tab();
    browser_open(url);
    assert_at("f+0x3");
    browser_open(formatted("%s%s", page_of(careless()), fragment));
    assert_at("f+0x3");
    assert_reads(".instruction:focus .mnemonic", "pop rax");
}

static void back_gives_the_earlier_view(void **state)
{
    browser_open(page_of(mixed()));
    browser_click("#cases a:has(.fail)", "libdw");
    browser_click(".function", "main");
    browser_press("ArrowDown ArrowDown");
    browser_back();
    assert_at("main+0x0");
    browser_back();
    assert_at("f+0x2");
    browser_back();
    assert_reads("#case", "");
    assert_contains(browser_read("#cases a:focus"), "fail");
}

static void an_edited_fragment_is_followed_or_refused_in_words(void **state)
{
    const char *start =
        formatted("%s#scenario=%s&arch=x86_64&unwinder=", page_of(mixed()), careless());
    browser_open(formatted("%scfi&at=f+0x2", start));
    browser_navigate(formatted("%slibdw&at=f+0x4", start));
    assert_at("f+0x4");
    assert_contains(browser_read("#case-title"), "libdw");
    assert_reads("#notice", "");
    browser_navigate(formatted("%slibdw&at=g+0x4", start));
    assert_reads("#notice", "This case has no g+0x4.");
    browser_navigate(formatted("%sfp%%", start));
    assert_contains(browser_read("#notice"), "This report has no case");
    assert_reads("#cases h2", "8 cases");
}

static void assert_gives_verdict(const char *command, const char *verdict, const char *unwinder)
{
    const char *run = strstr(command, " run ");
    if (run) {
        json_t *findings =
            json_object_get(case_of(run_truestack("%s", run), NULL, NULL, NULL), "findings");
        assert_contains(json_dumps(findings, 0), formatted("\"verdict\": \"%s\"", verdict));
        return;
    }
    struct outcome shown = run_shell("%s | grep '^%s: '", command, unwinder);
    if (!starts_with(shown.out, formatted("%s: %s", unwinder, verdict)))
        fail_test("%s\nshould give %s, not: %s%s", command, verdict, shown.out, shown.err);
}

/** Returns the lines of page_commands.js. The second browser's need not run again. */
static const char *assert_commands_give_their_verdicts(const char *scenario, const char *unwinder)
{
    static struct map done;
    open_worst_failure(formatted("%s -u %s", scenario, unwinder));
    const char *lines = run_in_page("page_commands.js");
    for (char *rest = (char *)formatted("%s", lines); rest;) {
        char *command = strsep(&rest, "\n");
        if (!map_add_key(&done, mix_string(0, command)))
            continue;
        const char *verdict = strsep(&command, " ");
        assert_gives_verdict(command, verdict, unwinder);
    }
    return lines;
}

static void every_command_gives_the_verdict_that_it_stands_under(void **state)
{
    assert_contains(assert_commands_give_their_verdicts(NORETURN, "libunwind:cached"),
                    "wrong " TRUESTACK " show " NORETURN " -u libunwind:cached --arch x86_64 "
                    "--stop neighbour+0x0@5 --stop finish+0x0@1 --only finish+0x0@1\n");
    // Here each wrong walk needs another earlier stop.
    assert_contains(assert_commands_give_their_verdicts(careless(), "broken:stale-row"),
                    "--stop main+0x0@1 --stop main+0x1@1");
    // And here the first needs none, but the others do.
    assert_commands_give_their_verdicts("scenarios/calls/noreturn-to-next.yaml --arch x86_64",
                                        "libunwind:cached");
    // These walks begin at one instruction, and their stops are at another.
    assert_commands_give_their_verdicts("scenarios/signals/from-context.yaml --arch x86_64", "fp");
    assert_contains(assert_commands_give_their_verdicts(careless(), "broken:abort"), "crash ");
}

static void a_case_with_a_baseline_opens_at_the_new_failure(void **state)
{
    const char *baseline = scratch_path("baseline.yaml");
    const char *yaml = "arch: x86_64\nfunctions:\n  main: {calls: [old, old, g]}\n"
                       "  old: " CARELESS "\n  g: ";
    const char *scenario = scratch_write("grown.yaml", formatted("%s{}\n", yaml));
    unlink(baseline);
    run_shell(TRUESTACK " run %s --baseline %s --update-baseline", scenario, baseline);
    scratch_write("grown.yaml", formatted("%s{bytes: 90 c3, unwind_info: none}\n", yaml));
    browser_open(page_of(formatted("%s --baseline %s", scenario, baseline)));
    assert_reads("#causes h2", "Failing: 1 finding of 1 cause\nKnown: 1 finding of 1 cause");
    browser_click("#cases a", "fail");
    assert_at("g+0x0");
    assert_reads(".finding .badge", CROSS " gave_up\nknown wrong");
    browser_press("n n");
    assert_at("g+0x0");
    const char *tint = "getComputedStyle(document.activeElement).backgroundColor";
    const char *new_tint = browser_evaluate(tint);
    browser_click(".function", "old");
    assert_reads(".instruction:focus", "+0x2 nop known wrong " TIMES "2");
    assert_string_not_equal(browser_evaluate(tint), new_tint);
}

/** Before it has a frame, main loses the root when _start has called it, and else its caller. */
static void a_row_says_that_all_its_stops_fail_and_in_which_ways(void **state)
{
    const char *scenario = scratch_write(
        "twice.yaml", "arch: x86_64\nstop: main+0x0\nfunctions:\n"
                      "  main: {asm: 'cmp $7, %r12; je 2f; push %rbp; mov %rsp, %rbp; push %r12;"
                      " mov $7, %r12; mov $5950, %ecx; 1: call main; dec %ecx; jnz 1b;"
                      " pop %r12; pop %rbp; 2: ret'}\n");
    open_worst_failure(formatted("%s -u fp", scenario));
    assert_reads(".instruction:focus .tally",
                 "all 5,951 fail: " CROSS " wrong " TIMES "5,950, " CROSS " cut_short " TIMES "1");
    assert_reads("#walks h4", CROSS " wrong at 5,950 stops\n" CROSS " cut_short at 1 stop");
}

static void functions_are_worst_first_and_can_be_sorted_and_filtered(void **state)
{
    browser_open(page_of(many_functions()));
    browser_click("#cases a", "fail");
    assert_reads("#functions-title", "204 functions");
    assert_reads(".function:nth-of-type(-n+2)", "f123 " CROSS " 2/4\nf5 " CROSS " 5/5");
    browser_press("/ Tab ArrowDown");
    assert_reads(".function:first-of-type code", "f5");
    browser_click("#function-filter", "");
    browser_press("f 2 0");
    assert_reads(".function code", "f20\nf200\nf201\nf202");
    browser_press("x");
    assert_reads("#functions", "No function matches.");
    browser_press("Backspace 2 Enter");
    assert_at("f202+0x0");
}

static void a_finding_leads_to_its_instruction(void **state)
{
    open_worst_failure(many_functions());
    browser_click(".finding", "f5");
    assert_at("f5+0x0");
    assert_contains(browser_read(".explained[open]"), "No table that it reads covers this pc.");
    // This one is in a caller, and shows only from the function that that calls.
    browser_open(page_of(NORETURN " -u libunwind:cached"));
    browser_click(".found", "last_words");
    assert_at("finish+0x0");
}

static void the_listed_keys_work_on_a_fresh_page(void **state)
{
    browser_open(page_of(mixed()));
    browser_press("ArrowDown Enter");
    assert_reads(".cause[open]", "");
    for (int i = 0; i < 3 && !*browser_read("#cases a:focus"); i++)
        browser_press("ArrowDown");
    browser_press("ArrowRight ArrowDown ArrowUp Enter");
    assert_contains(browser_read("#case-title"), "careless.yaml x86_64 libdw");

    browser_open(browser_evaluate("location.href"));
    static const char *const moves[][2] = {
        {"n", "f+0x3"},    {"ArrowDown", "f+0x4"},       {"p", "f+0x3"},
        {"n", "f+0x2"},    {"ArrowUp", "f+0x0"},         {"End", "f+0x4"},
        {"Home", "f+0x0"}, {"ArrowRight", "_start+0x0"}, {"ArrowLeft", "f+0x2"},
    };
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        browser_press(moves[i][0]);
        assert_at(moves[i][1]);
    }
    browser_press("Escape / o n e -");
    assert_reads("#matches", "4 of 8 cases.");
}

static void filters_have_counts_outlast_a_reload_and_say_when_nothing_is_left(void **state)
{
    browser_open(page_of(mixed()));
    browser_press("/ Tab l Tab x");
    browser_reload();
    assert_reads("#matches", "2 of 8 cases.");
    assert_reads("#cases thead", "Scenario Architecture libdw");
    assert_reads("#causes h2", "Failing: 1 finding of 1 cause");
    assert_string_equal(
        browser_evaluate("[...document.querySelector('#only-arch')].map(option => option.text)"),
        "all (4),aarch64 (2),x86_64 (2)");
    browser_press("/ Tab Tab Tab Tab w");
    assert_reads("#cases tbody th", careless());
    browser_press("Escape n Escape");
    assert_reads("#matches", "1 of 8 cases.");
    browser_press("/ Tab Tab ArrowUp");
    assert_reads("#matches", "No case matches these filters.");
    browser_click("a", "Clear the filters");
    assert_reads("#cases h2", "8 cases");
}

static void names_code_and_frames_are_readable_in_a_narrow_window(void **state)
{
    const char *name = "a_function_with_a_name_that_is_far_too_long_for_one_line_of_a_telephone";
    const char *scenario = scratch_write(
        formatted("%s.yaml", name),
        formatted("arch: x86_64\nfunctions:\n  main: {calls: %s}\n  %s: {calls: %s_too}\n"
                  "  %s_too: " CARELESS "\n",
                  name, name, name, name));
    static const int widths[] = {390, 700, 1400};
    browser_open(page_of(formatted("%s -u cfi -u libdw -u libunwind -u fp", scenario)));
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        browser_resize(widths[i]);
        assert_string_equal(run_in_page("page_layout.js"), "");
        browser_press("n");
        assert_contains(browser_read(".frames .name"), name);
        assert_string_equal(run_in_page("page_layout.js"), "");
        browser_press("Escape");
    }
}

static const char *pasted(void)
{
    browser_press("/ Control+a Control+v Escape");
    return browser_evaluate("document.querySelector('main:not([hidden]) input').value");
}

static void a_button_and_a_key_copy_the_whole_command(void **state)
{
    browser_open(page_of(careless()));
    browser_resize(390);
    browser_click("button", "Copy");
    assert_reads(".command button", "Copied");
    assert_string_equal(
        pasted(), formatted(TRUESTACK " run %s -u cfi --arch x86_64 --stop f+0x2@1", careless()));
    open_worst_failure(careless());
    browser_press("n c");
    assert_string_equal(
        pasted(), formatted(TRUESTACK " show %s -u cfi --arch x86_64 --stop f+0x3@1", careless()));
}

static void names_from_files_stay_text(void **state)
{
    browser_open(page_of(formatted("%s --arch x86_64", awkward_folder())));
    browser_click(".cause.known summary", "");
    assert_contains(browser_read("#causes"), "</system-out>");
    assert_reads("#other-failures .badge", "xpass\nerror");
    assert_contains(browser_read("#other-failures"), "The known finding in main");
    browser_click("#other-failures a", "error");
    assert_contains(browser_read(".warning"), "'<key>");
    browser_press("Escape n ArrowDown");
    browser_reload();
    assert_contains(browser_evaluate("document.querySelector('#case-title').textContent"),
                    AWKWARD_FILE);
    assert_at(AWKWARD_FUNCTION "+0x1");
    assert_string_equal(browser_evaluate("document.querySelectorAll('img, b, key').length"), "0");
    assert_gives_verdict(browser_evaluate("document.querySelector('#walks code').textContent"),
                         "gave_up", "cfi");
}

static void names_are_those_of_the_terminal(void **state)
{
    const char *source = scratch_write(
        "names.cpp", "#include <stdio.h>\nnamespace shop { void greet(int) { puts(\"\"); } }\n"
                     "int main() { shop::greet(0); }\n");
    assert_status(run_shell("c++ -g %s -o %s", source, scratch_path("names")), 0);
    browser_open(page_of(formatted("%s -u fp --from main --module names", scratch_path("names"))));
    browser_click("#filter", "");
    browser_press("p : : g");
    assert_contains(browser_read(".found"), "shop::greet+0x0");
    assert_contains(browser_read(".found"), "names.cpp:2");
    browser_click(".found", "");
    assert_at("shop::greet+0x0");
    assert_contains(browser_evaluate("location.hash"), "_ZN4shop5greetEi");
    browser_click(".function", "puts@plt");
    assert_at("puts@plt+0x0");
    assert_contains(browser_read(".frames .name"), "puts@plt+0x0\nshop::greet+0x");
}

static void what_blame_leaves_out_is_set_apart(void **state)
{
    browser_open(page_of(formatted("%s --blame unwinder,missing", many_functions())));
    assert_reads("#causes h2", "Failing: 1 finding of 1 cause\n"
                               "Left out by --blame: 1 finding of 1 cause");
    browser_press("n");
    assert_reads(".finding .badge", CROSS " gave_up\nignored wrong");
}

/** Two more turns of a loop of two instructions. */
static void the_page_says_how_many_stops_were_not_new(void **state)
{
    open_worst_failure(scratch_write("loop.yaml",
                                     "arch: x86_64\nstop: new\nfunctions:\n"
                                     "  main: {asm: 'mov $3, %ecx; 1: dec %ecx; jnz 1b; ret'}\n"));
    assert_contains(browser_read("#case-notes"), "4 stops left out as not new.");
}

static void a_case_with_no_code_still_explains_its_findings(void **state)
{
    const char *shard = scratch_path("shard.json");
    const char *page = scratch_path("merged.html");
    run_shell(TRUESTACK " run %s --shard 1/1 --json %s; " TRUESTACK " merge %s --html %s",
              careless(), shard, shard, page);
    browser_open(formatted("file://%s", page));
    browser_press("n");
    assert_contains(browser_read("#case-notes"), "had no --html");
    assert_contains(browser_read("#walks"), "The table says cfa=rsp+8");
}

static void a_million_stops_make_a_small_page_that_accounts_for_all(void **state)
{
    const char *source = scratch_write(
        "long.c",
        "#include <stdlib.h>\n"
        "static int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }\n"
        "int main(void) { static int a[5000]; for (int i = 0; i < 5000; i++) a[i] = rand();"
        " qsort(a, 5000, sizeof *a, order); }\n");
    assert_status(run_shell("cc -O2 -static %s -o %s", source, scratch_path("long")), 0);
    const char *json = scratch_path("long.json");
    const char *page = page_of(formatted("%s -u fp --json %s", scratch_path("long"), json));
    struct run run = {.json = json_load_file(json, 0, NULL)};
    json_int_t stops = number_at(case_of(run, NULL, NULL, NULL), "stops");
    assert_true(stops > 1000000);
    size_t size = 0;
    read_whole_file(page + strlen("file://"), &size);
    assert_true(size < 4 << 20);

    browser_open(page);
    browser_press("n");
    assert_string_equal(browser_evaluate("document.querySelectorAll('*').length < 10000"), "true");
    browser_click("#functions > .more:last-child", "more");
    assert_string_equal(
        browser_evaluate("[...document.querySelectorAll('.function')].reduce((stops, link) => "
                         "stops + parseInt(link.title.replaceAll(',', '')), 0)"),
        formatted("%lld", stops));

    // The C library alone has more instructions than the page has room for walks.
    browser_click(".function", "_Exit");
    assert_contains(browser_read("#walks"), "The page has no room for this walk.");
    const char *command = browser_evaluate("document.querySelector('#walks code').textContent");
    assert_contains(command, "@1");
    assert_gives_verdict(command, strrchr(browser_read("#walks h4 .badge"), ' ') + 1, "fp");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_opens_with_the_worst_cause_explained),
        cmocka_unit_test(a_click_shows_frames_slots_and_reads_and_words_say_what_colours_do),
        cmocka_unit_test(an_address_names_an_instruction_in_another_tab_and_another_run),
        cmocka_unit_test(back_gives_the_earlier_view),
        cmocka_unit_test(an_edited_fragment_is_followed_or_refused_in_words),
        cmocka_unit_test(every_command_gives_the_verdict_that_it_stands_under),
        cmocka_unit_test(a_case_with_a_baseline_opens_at_the_new_failure),
        cmocka_unit_test(a_row_says_that_all_its_stops_fail_and_in_which_ways),
        cmocka_unit_test(functions_are_worst_first_and_can_be_sorted_and_filtered),
        cmocka_unit_test(a_finding_leads_to_its_instruction),
        cmocka_unit_test(the_listed_keys_work_on_a_fresh_page),
        cmocka_unit_test(filters_have_counts_outlast_a_reload_and_say_when_nothing_is_left),
        cmocka_unit_test(names_code_and_frames_are_readable_in_a_narrow_window),
        cmocka_unit_test(a_button_and_a_key_copy_the_whole_command),
        cmocka_unit_test(names_from_files_stay_text),
        cmocka_unit_test(names_are_those_of_the_terminal),
        cmocka_unit_test(what_blame_leaves_out_is_set_apart),
        cmocka_unit_test(the_page_says_how_many_stops_were_not_new),
        cmocka_unit_test(a_case_with_no_code_still_explains_its_findings),
        cmocka_unit_test(a_million_stops_make_a_small_page_that_accounts_for_all),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    static const char *const browsers[] = {"chromium", "firefox"};
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(browsers); i++) {
        print_message("In %s:\n", browsers[i]);
        browser_start(browsers[i]);
        failures += cmocka_run_group_tests(tests, NULL, NULL);
        browser_stop();
    }
    return failures > 0;
}
