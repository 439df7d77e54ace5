/* What `import` keeps, and what `--update` leaves alone. Real processes are in real_cores_test. */
#include "helpers/cores.h"
#include "helpers/guest.h"

#include <string.h>

#define LIBRARIES "scenarios/layout/libraries.yaml --arch x86_64"

/** "password" is in scratch and callee-saved registers, in a saved slot and in a local. */
static const char *export_password(void)
{
    const char *path = scratch_write(
        "text.yaml",
        "arch: x86_64\nfunctions:\n  main: {calls: f}\n  f:\n    asm: |\n"
        "      mov (%rsp), %rcx; movabs $0x64726f7773736170, %rdx\n"
        "      push %rbx; .cfi_adjust_cfa_offset 8; .cfi_offset rbx, -16; mov %rdx, %rbx\n"
        "      push %r12; .cfi_adjust_cfa_offset 8; .cfi_offset r12, -24\n"
        "      push %rdx; .cfi_adjust_cfa_offset 8\n"
        "      here: pop %rdx; .cfi_adjust_cfa_offset -8\n"
        "      pop %r12; .cfi_adjust_cfa_offset -8; .cfi_restore r12\n"
        "      pop %rbx; .cfi_adjust_cfa_offset -8; .cfi_restore rbx; ret\n");
    return exported("%s --stop f.here", path);
}

static const char *scenario_in(const char *folder)
{
    return read_whole_file(formatted("%s/s.yaml", folder), NULL);
}

static void data_that_is_only_copied_gets_stand_ins_and_registers_are_still_judged(void **state)
{
    const char *folder = export_password();
    const char *greedy = build_plugin("tests/programs/greedy_plugin.c");
    const char *const options[] = {"", formatted("--force -u libdw -u %s", greedy)};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        struct outcome outcome = import_in(folder, options[i]);
        assert_status(outcome, 0);
        assert_contains(outcome.out, "Kept the registers pc rbx rbp rsp r12 r13 r14 r15\n");
        assert_lacks(scenario_in(folder), "70617373");
        assert_lacks(scenario_in(folder), "73736170");
        assert_status(in_folder(folder, "truestack run s.yaml -u libdw"), 0);
        assert_status(in_folder(folder, "truestack run s.yaml --expect full"), 0);
        assert_status(in_folder(folder, "truestack run s.yaml -u broken:swaps-registers"), 1);
    }
}

static void a_scratch_register_is_kept_only_for_a_walk_that_depends_on_it(void **state)
{
    const char *folder = export_password();
    const char *run = formatted("truestack run s.yaml --expect honest -u %s",
                                build_plugin("tests/programs/scratch_plugin.c"));
    assert_status(import_in(folder, "-u cfi"), 0);
    assert_status(in_folder(folder, "truestack run s.yaml -u libdw"), 0);
    struct outcome outcome = in_folder(folder, run);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "which the import dropped");
    outcome = follow_advice(folder, outcome.err, "");
    assert_contains(outcome.out, "Kept the registers pc rcx rbx rbp rsp r12");
    assert_status(in_folder(folder, run), 0);
}

static void data_that_a_walk_depends_on_is_kept_and_text_is_pointed_out(void **state)
{
    const char *path = scratch_write(
        "text.yaml", "arch: x86_64\nfunctions:\n  main: {calls: f}\n  f:\n    asm: |\n"
                     "      movabs $0x64726f7773736170, %rdx; mov (%rsp), %rcx; xor %rdx, %rcx\n"
                     // The return address is rcx ^ rdx.
                     "      .cfi_escape 0x16, 16, 5, 0x72, 0, 0x71, 0, 0x27\n"
                     "      here: ret\n");
    const char *folder = exported("%s --stop f.here", path);
    assert_contains(import_in(folder, "-u cfi").out, "in rdx: \"password\"");
    assert_string_equal(expected_pcs(formatted("%s/s.yaml", folder)), true_pcs(folder));
    assert_status(in_folder(folder, "truestack run s.yaml"), 0);
}

static void only_modules_with_a_frame_are_copied_and_each_is_named(void **state)
{
    const char *folder = exported(LIBRARIES " --stop enter");
    const char *out = import_in(folder, "").out;
    assert_string_equal(in_folder(folder, "ls modules | cut -d- -f1").out, "libone.so\nprogram\n");
    assert_contains(out, " bytes of libone.so\n");
    assert_contains(out, " bytes of program\n");
    assert_lacks(scenario_in(folder), "libtwo");
    assert_status(in_folder(folder, "truestack run s.yaml -u cfi -u libdw -u libunwind"), 0);

    // An update needs none of those that were left out, and changes nothing by itself.
    const char *before = scenario_in(folder);
    assert_status(in_folder(folder, "rm lib*.so; truestack import core --update --out s.yaml"), 0);
    assert_string_equal(scenario_in(folder), before);
}

static void an_update_keeps_the_users_comments_and_keys_where_they_were(void **state)
{
    static const char edit[] =
        "sed -i -e '1i # Seen in production.\\nabout:   \"a # b\"  # quoted\\nexpect: safe' "
        "-e 's/^core:/& # imported/' -e '/^  frames:/i \\  # Checked with gdb.' "
        "-e '/in: main/s/.*/  # Caf\\xc3\\xa9.\\n& # the caller/' -e '/name: program/s/$/ # v1.2/' "
        "-e 's/in: f+/in: \\xc3\\xa9#f+/' -e '$s/$/ # top\\n\\n# The end.\\norigin: mine/' s.yaml";
    static const char *const kept[] = {
        "# Seen in production.\nabout:   \"a # b\"  # quoted\nexpect: safe\narch: x86_64\n",
        "\ncore: # imported\n",
        "\n  # Checked with gdb.\n  frames:\n",
        "\n  # Caf\xc3\xa9.\n  - {in: main",
        "} # the caller\n  - {in: _start",
        "} # v1.2\n  mappings:",
        "} # top\n",
        "\n\n# The end.\norigin: mine\n",
    };
    // The second time it is saved as on Windows.
    static const char *const saves[] = {"true",
                                        "sed -i -e '1s/^/\\xef\\xbb\\xbf/' -e 's/$/\\r/' s.yaml"};
    const char *folder = export_password();
    const char *update = formatted("truestack import core --update --out s.yaml -u %s",
                                   build_plugin("tests/programs/greedy_plugin.c"));
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        assert_status(import_in(folder, "--force"), 0);
        assert_status(in_folder(folder, formatted("%s && %s", edit, saves[i])), 0);
        size_t length = strlen(scenario_in(folder));
        assert_status(in_folder(folder, update), 0);
        assert_true(strlen(scenario_in(folder)) > length);
        assert_status(in_folder(folder, "grep -v \"$(printf '\\r')$\" s.yaml"), (int)i);
        const char *text = in_folder(folder, "tr -d '\\r' <s.yaml").out;
        for (size_t j = 0; j < COUNT_OF(kept); j++)
            assert_contains(text, kept[j]);
        assert_status(in_folder(folder, "truestack run s.yaml --expect full"), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_that_is_only_copied_gets_stand_ins_and_registers_are_still_judged),
        cmocka_unit_test(a_scratch_register_is_kept_only_for_a_walk_that_depends_on_it),
        cmocka_unit_test(data_that_a_walk_depends_on_is_kept_and_text_is_pointed_out),
        cmocka_unit_test(only_modules_with_a_frame_are_copied_and_each_is_named),
        cmocka_unit_test(an_update_keeps_the_users_comments_and_keys_where_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
