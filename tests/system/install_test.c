/* `cmake --install` gives a tree that works wherever it is put. */
#include "emulated/arch/arch.h"
#include "helpers/test.h"

#include <string.h>

/** Runs the commands in the scratch folder, where the tree is `moved`, with its program at hand. */
static struct outcome as_user(const char *commands)
{
    return run_shell("cd %s && export PATH=$PWD/moved/bin:$PATH "
                     "PKG_CONFIG_PATH=$(dirname $(find $PWD/moved -name truestack.pc)) && %s",
                     scratch_path(""), commands);
}

static int install_and_move(void **state)
{
    return run_shell("cd %s && DESTDIR=staged cmake --install " BUILD_DIR
                     " --component truestack --prefix /opt/first && mv staged/opt/first moved",
                     scratch_path(""))
        .status;
}

static void it_has_the_unwinders_and_scenarios_of_the_checkout(void **state)
{
    assert_string_equal(as_user("truestack list | sed 1,2d").out,
                        run_shell(TRUESTACK " list | sed 1,2d").out);
    assert_contains(as_user("truestack list").out, "/moved/share/truestack/scenarios\n");
    assert_status(
        as_user("diff -r moved/share/truestack/scenarios " BUILD_DIR "/bundled-scenarios/"), 0);
    assert_status(
        as_user(
            "truestack run truestack::basics/one-function.yaml truestack::compiled --arch x86_64 "
            "-u cfi -u libgcc"),
        0);
    assert_status(as_user("test -x moved/lib*/truestack/unwinders/driver/x86_64-sandbox"), 0);
    assert_status(as_user("truestack run truestack::no-such.yaml"), 2);
}

static void no_link_leaves_the_tree_and_the_manuals_links_hold(void **state)
{
    assert_string_equal(as_user("find moved -xtype l -o -lname '/*'").out, "");
    struct outcome targets = as_user(
        "cd moved/share/doc/truestack/docs && grep -ohE '\\]\\([^):#]+[)#]' *.md | tr -d '])(#' | "
        "sort -u | xargs ls");
    assert_status(targets, 0);
    assert_contains(targets.out, "../include/truestack.h");
}

static void a_baseline_made_in_the_checkout_holds_for_a_plugin_built_with_pkg_config(void **state)
{
    assert_status(as_user("cc -shared -fPIC $(pkg-config --cflags truestack) -o mine.so "
                          "moved/share/truestack/source/unwinders/example/example.c"),
                  0);
    struct outcome failed = as_user("truestack run truestack::basics -u ./mine.so");
    assert_status(failed, 1);
    const char *replay = strstr(failed.out, "replay: ") + strlen("replay: ");
    assert_status(as_user(formatted("%.*s", (int)strcspn(replay, "\n"), replay)), 1);

    assert_status(as_user(TRUESTACK " run " SOURCE_DIR "/scenarios/basics -u ./mine.so "
                                    "--baseline known.yaml --update-baseline"),
                  0);
    assert_status(
        as_user("$(pkg-config --variable=truestack truestack) run -u ./mine.so "
                "$(pkg-config --variable=scenarios truestack)/basics "
                "--baseline known.yaml && test -f $(pkg-config --variable=schema truestack)"),
        0);
}

static void the_man_page_says_all_that_help_does(void **state)
{
    struct outcome page = as_user("groff -man -Tascii -ww -P-cbou -rLL=300n "
                                  "moved/share/man/man1/truestack.1 | tr -s ' \n' ' '");
    assert_string_equal(page.err, "");
    struct outcome helps =
        as_user("for command in $(truestack --help | awk '/^  truestack/ {print $2}'); do "
                "truestack $command --help | sed -n '1s/usage: //p'; "
                "echo $command \"$(truestack $command --help | sed 1d)\" | tr '\n' ' '; echo; "
                "done | tr -d '`' | tr -s ' '");
    assert_contains(helps.out, "--update-baseline");
    for (const char *line = helps.out; *line; line = strchr(line, '\n') + 1)
        assert_contains(page.out, formatted("%.*s", (int)strcspn(line, "\n"), line));
    for (const struct arch *const *arch = arches; *arch; arch++)
        assert_contains(page.out, (*arch)->name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_the_unwinders_and_scenarios_of_the_checkout),
        cmocka_unit_test(no_link_leaves_the_tree_and_the_manuals_links_hold),
        cmocka_unit_test(a_baseline_made_in_the_checkout_holds_for_a_plugin_built_with_pkg_config),
        cmocka_unit_test(the_man_page_says_all_that_help_does),
    };
    return cmocka_run_group_tests(tests, install_and_move, NULL);
}
