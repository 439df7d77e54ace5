#include "helpers/jvms.h"

#define SYSTEM_JDK "/usr/lib/jvm/default-java"
#define JDKS BUILD_DIR "/jdks"

const struct jvm jvms[JVM_COUNT] = {
    {"17", SYSTEM_JDK, NULL, 0},
    {"21", JDKS "/21/lib/jvm", JDKS "/21", 0},
    {"25", JDKS "/25/lib/jvm", JDKS "/25", 0},
    {"17 on AArch64", JDKS "/arm64/usr/lib/jvm/java-17-openjdk-arm64", JDKS "/arm64", 1},
};

const char *compile_java(const char *name)
{
    const char *folder = scratch_path("classes");
    assert_status(run_shell(SYSTEM_JDK
                            "/bin/javac -sourcepath tests/programs -d '%s' tests/programs/%s.java",
                            folder, name),
                  0);
    return folder;
}

const char *jvm_command(const struct jvm *jvm)
{
    const char *option = jvm->is_foreign ? "--sysroot" : "--share";
    return formatted("'%s/bin/java' --share . %s", jvm->home,
                     jvm->prefix ? formatted("%s '%s'", option, jvm->prefix) : "");
}

int run_for_each_jvm(CMUnitTestFunction test, const char *name)
{
    struct CMUnitTest tests[JVM_COUNT];
    for (size_t i = 0; i < JVM_COUNT; i++)
        tests[i] = (struct CMUnitTest){jvms[i].name, test, .initial_state = (void *)&jvms[i]};
    if (name)
        cmocka_set_test_filter(name);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
