/* The real JVMs of the long tests. ci/test --long unpacks those that are not the system's. */
#pragma once

#include "helpers/test.h"

struct jvm {
    const char *name;
    /** With bin/java in it. */
    const char *home;
    /** The folder to share, or the sysroot if it `is_foreign`. NULL for the system's. */
    const char *prefix;
    int is_foreign;
};

enum {
    JVM_COUNT = 4
};

extern const struct jvm jvms[JVM_COUNT];

/** Compiles tests/programs/NAME.java into the scratch folder, and returns that folder. */
const char *compile_java(const char *name);

/** "PROGRAM OPTION...", for a truestack that runs in the folder of the classes. */
const char *jvm_command(const struct jvm *jvm);

/** For main(). The test's state is a struct jvm. `name` chooses one, or is NULL for all. */
int run_for_each_jvm(CMUnitTestFunction test, const char *name);

/** Flags that have the JVM start soon, and compile only Exercise's own methods, early. */
#define EXERCISE_FLAGS                                                                             \
    "-XX:+UseG1GC -XX:-UsePerfData -Xmx32m -Xss256k -Xbatch -XX:CompileCommand=quiet "             \
    "-XX:CompileCommand=compileonly,java.lang.Runtime::maxMemory "                                 \
    "-XX:CompileCommand=compileonly,Exercise*::* -XX:CompileThresholdScaling=0.05"
