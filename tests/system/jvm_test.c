/* One short run of the system's JVM. tests/long has the compilers, and other JDKs. */
#include "helpers/jvms.h"

static void a_java_method_is_a_stop_and_its_callers_have_their_names(void **state)
{
    allow_commands(300);
    struct outcome shown =
        run_shell("cd '%s' && " TRUESTACK
                  " show %s --thread main --from Sum.square@2 --stop Sum.square@2 -u hotspot "
                  "-u asgct -- -Xint -XX:+UseG1GC -cp . Sum",
                  compile_java("Sum"), jvm_command(jvms));
    assert_status(shown, 0);
    assert_contains(shown.out, "thread 2 (main)");
    assert_contains(shown.out, "Interpreter:method_entry_point");
    // As `javap -c` has it, the second call is at 8.
    assert_contains(shown.out, "Sum.main @ 8 (interpreted)");
    assert_contains(shown.out, "hotspot: exact");
    assert_contains(shown.out, "asgct: exact");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_java_method_is_a_stop_and_its_callers_have_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
