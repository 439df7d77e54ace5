/* The HTML report, as Chromium draws it. */
#include "helpers/awkward.h"
#include "helpers/report.h"
#include "support/text.h"

#include <string.h>

#define TEXT_OF(selector) formatted("print:document.querySelector('%s').textContent", selector)
#define FOCUSED "print:document.activeElement.textContent"

/** The stops that the open case's functions say they have. */
static const char stops_listed[] =
    "print:'listed ' + [...document.querySelectorAll('#functions summary')].reduce((n, s) => "
    "n + Number(s.textContent.match(/: ([\\d,]+) stop/)[1].replaceAll(',', '')), 0)";

static struct run make_page(const char *arguments)
{
    return run_truestack("run %s --html %s", arguments, scratch_path("report.html"));
}

/** `steps` ends in NULL. Returns what they print. */
static const char *browse(const char *const *steps)
{
    struct text words = {0};
    for (; *steps; steps++) {
        text_add(&words, " ");
        text_add_shell_word(&words, *steps);
    }
    struct outcome outcome = run_shell("python3 tests/helpers/browse.py %s%s",
                                       scratch_path("report.html"), text_string(&words));
    text_deinit(&words);
    assert_status(outcome, 0);
    return outcome.out;
}

/** f pushes a word and has no rule for it, so just the two instructions that follow are wrong. */
static const char *careless(void)
{
    return scratch_write("careless.yaml", "arch: x86_64\nfunctions:\n  main: {calls: f}\n"
                                          "  f: {bytes: 6a 07 90 58 c3 cc, "
                                          "unwind_info: {bytes: '00'}}\n");
}

static void a_click_shows_frames_slots_and_reads_and_words_say_what_colours_do(void **state)
{
    make_page(careless());
    const char *seen = browse((const char *[]){
        "print:[...document.querySelectorAll('#functions details:last-child .instruction')]"
        ".map(row => [0, 1, 2, 4].map(i => row.children[i].textContent).join('|')).join('\\n')",
        "print:new Set([...document.querySelectorAll('.instruction')]"
        ".map(row => getComputedStyle(row).backgroundColor)).size + ' colours'",
        "click:.failing + .failing", TEXT_OF("#walks"), NULL});
    assert_contains(seen, "|+0x0|push 7|exact\n"
                          "\xe2\x9c\x97|+0x2|nop|wrong\n"
                          "\xe2\x9c\x97|+0x3|pop rax|wrong\n"
                          "|+0x4|ret|exact\n"
                          "|+0x5|int3|not walked\n3 colours");
    assert_contains(seen, "f+0x3: wrong at 1 stop");
    assert_contains(seen, "0x7   sp=S-0x8");
    assert_contains(seen, "8 bytes at S-0x10 (f's locals)");
    assert_contains(seen, "#0 f: return address");
}

static void the_keyboard_reaches_every_case_and_instruction(void **state)
{
    make_page(formatted("scenarios/basics/one-function.yaml %s --arch x86_64 -u cfi -u libdw",
                        careless()));
    const char *seen =
        browse((const char *[]){"click:#only-failing",
                                "click:#only-failing",
                                "key:Tab",
                                "key:ArrowRight",
                                "key:ArrowUp",
                                FOCUSED,
                                "key:ArrowDown",
                                "key:Enter",
                                FOCUSED,
                                "key:n",
                                FOCUSED,
                                "key:ArrowDown",
                                FOCUSED,
                                "key:p",
                                "key:p",
                                TEXT_OF("#walks h3"),
                                "key:Escape",
                                "print:document.activeElement.id",
                                "click:#only-failing",
                                "print:document.querySelectorAll('tbody tr:not([hidden])').length",
                                NULL});
    assert_contains(seen, "pass 100.0% exact\nFAIL ");
    assert_contains(seen, "careless.yaml, x86_64, libdw");
    assert_contains(seen, "+0x3pop raxcfa=rsp+8wrong\n+0x4retcfa=rsp+8exact\n"
                          "\xe2\x9c\x97 f+0x2: wrong at 1 stop\ncase-3\n1\n");
}

static void names_from_files_stay_text(void **state)
{
    make_page(formatted("%s --arch x86_64", awkward_folder()));
    const char *seen = browse(
        (const char *[]){"click:#case-0", "click:#case-1", TEXT_OF("#findings"), "click:#case-2",
                         "click:#case-4", TEXT_OF("#findings"), "click:#case-5", "click:#case-3",
                         TEXT_OF("#case-title"), TEXT_OF("#walks h3"),
                         "print:document.querySelectorAll('img, b, key').length + ' made'", NULL});
    assert_contains(seen, "why: </system-out>");
    assert_contains(seen, "'<key>");
    assert_contains(seen, AWKWARD_FILE ", x86_64, cfi");
    assert_contains(seen, AWKWARD_FUNCTION "+0x0: gave_up");
    assert_contains(seen, "\n0 made\n");

    struct outcome shown =
        run_shell("PATH=" BUILD_DIR ":$PATH; %s",
                  browse((const char *[]){"click:#case-3", TEXT_OF(".command"), NULL}));
    assert_status(shown, 0);
    assert_contains(shown.out, "cfi: gave_up");
}

/** Two more turns of a loop of two instructions. */
static void the_page_says_how_many_stops_were_not_new(void **state)
{
    make_page(scratch_write("loop.yaml",
                            "arch: x86_64\nstop: new\nfunctions:\n"
                            "  main: {asm: 'mov $3, %ecx; 1: dec %ecx; jnz 1b; ret'}\n"));
    assert_contains(browse((const char *[]){"click:#case-0", TEXT_OF("#findings"), NULL}),
                    "4 stops left out as not new.");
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
    struct run run = make_page(formatted("%s -u fp", scratch_path("long")));
    json_int_t stops = number_at(case_of(run, NULL, NULL, NULL), "stops");
    assert_true(stops > 1000000);
    size_t size = 0;
    read_whole_file(scratch_path("report.html"), &size);
    assert_true(size < 4 << 20);
    const char *seen = browse((const char *[]){
        stops_listed, "print:'small ' + (document.querySelectorAll('*').length < 10000)",
        "click:[aria-current].instruction", "key:End", TEXT_OF("#walks"), NULL});
    assert_contains(seen, formatted("listed %lld\n", stops));
    assert_contains(seen, "small true");
    // The C library alone has more instructions than the page has room for walks.
    assert_contains(seen, "The page has no room for this walk");
    assert_contains(seen, "--stop _Exit+0x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_click_shows_frames_slots_and_reads_and_words_say_what_colours_do),
        cmocka_unit_test(the_keyboard_reaches_every_case_and_instruction),
        cmocka_unit_test(names_from_files_stay_text),
        cmocka_unit_test(the_page_says_how_many_stops_were_not_new),
        cmocka_unit_test(a_million_stops_make_a_small_page_that_accounts_for_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
