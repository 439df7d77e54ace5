/* A sysroot is held to the rule of the system's own folders, which a test cannot change. */
#include "helpers/test.h"

#include "emulated/linux/files/file_system.h"

static void only_what_everyone_may_read_is_found_also_through_links(void **state)
{
    static const char *const found[] = {"/d/open", "/d/to-open", "/usr/share/own", "/usr/bin/env"};
    static const char *const hidden[] = {"/d/private",   "/d/to-private", "/d/closed/open",
                                         "/d/to-closed", "/d/to-host",    "/d/up",
                                         "/../beside",   "/proc/version"};
    const struct launch launch = {.program = TRUESTACK, .sysroot = scratch_path("root")};
    assert_status(
        run_shell(
            "umask 022 && mkdir -p %s && cd %s && mkdir -p d/closed usr/share proc && "
            "touch d/open d/private d/closed/open usr/share/own proc/version ../beside && cd d && "
            "chmod 640 private && chmod 751 closed && ln -s /d/open to-open && ln -s private "
            "to-private && "
            "ln -s closed/open to-closed && ln -s /etc/passwd to-host && ln -s ../../beside up",
            launch.sysroot, launch.sysroot),
        0);
    struct file_system files;
    file_system_init(&files, &launch);
    for (size_t i = 0; i < COUNT_OF(found); i++)
        if (!file_system_find(&files, found[i]))
            fail_test("%s is hidden", found[i]);
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        if (file_system_find(&files, hidden[i]))
            fail_test("%s is found", hidden[i]);
    file_system_deinit(&files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_everyone_may_read_is_found_also_through_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
