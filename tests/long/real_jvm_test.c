/* The HotSpot model and its walker, beside Debian's default OpenJDK. */
#include "emulated/runtimes/hotspot/published.h"
#include "helpers/jdk17.h"
#include "helpers/report.h"
#include "support/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define JDK "/usr/lib/jvm/default-java"

enum {
    SECONDS_ALLOWED = 900
};

/** Adds "METHOD BCI" for each line of `jhsdb jstack` for the main thread. */
static void add_jstack_frames(struct text *frames, const char *listing)
{
    const char *line = strstr(listing, "\n\"main\"");
    assert_non_null(line);
    const char *end = strstr(line, "\n\n");
    while ((line = strstr(line + 1, "\n - ")) && line < end) {
        const char *method = line + strlen("\n - ");
        text_add(frames, "%.*s %ld\n", (int)strcspn(method, "("), method,
                 strtol(strstr(method, "@bci=") + strlen("@bci="), NULL, 10));
    }
}

/** The same for an imported scenario. jhsdb gives a native method the index 0. */
static void add_imported_frames(struct text *frames, const char *scenario)
{
    for (const char *at = scenario; (at = strstr(at, "{method: ")); at++) {
        const char *method = at + strlen("{method: ");
        size_t length = strcspn(method, ",}");
        if (strncmp(method, "StubRoutines", strlen("StubRoutines")) != 0)
            text_add(frames, "%.*s %ld\n", (int)length, method,
                     method[length] == ',' ? strtol(method + length + strlen(", bci:"), NULL, 10)
                                           : 0);
    }
}

/** Returns the imported scenario's text. */
static const char *compare_with_jhsdb(const char *flags)
{
    const char *folder = scratch_path("");
    const char *path = scratch_path("jvm.yaml");
    allow_commands(SECONDS_ALLOWED);
    assert_status(run_shell("tests/programs/dump_jvm.sh " JDK " '%s' %s", folder, flags), 0);
    struct outcome jstack =
        run_shell(JDK "/bin/jhsdb jstack --exe " JDK "/bin/java --core '%s/core'", folder);
    assert_status(jstack, 0);
    assert_status(run_shell(TRUESTACK " import '%s/core' --exe " JDK "/bin/java -u hotspot "
                                      "--thread \"$(cat '%s/thread')\" --force --out '%s'",
                            folder, folder, path),
                  0);
    const char *scenario = read_whole_file(path, NULL);

    struct text theirs = {0};
    struct text ours = {0};
    add_jstack_frames(&theirs, jstack.out);
    add_imported_frames(&ours, scenario);
    assert_string_equal(text_string(&ours), text_string(&theirs));
    text_deinit(&theirs);
    text_deinit(&ours);

    assert_contains(jstack.out, "(Compiled frame [deoptimized])");
    assert_contains(scenario, "end: root");
    assert_contains(scenario, "kind: interpreted, methods: [{method: Stopped.main, bci: ");
    assert_contains(scenario, "kind: native method, methods: [{method: java.lang.Thread.sleep}]");
    assert_contains(scenario,
                    "}, {method: Stopped.inlinedOuter, bci: 3}, {method: Stopped.compiled");
    json_t *result = case_of(run_truestack("run '%s' -u hotspot", path), NULL, NULL, NULL);
    assert_int_equal(verdict_count(result, "exact"), 1);
    return scenario;
}

static void the_walker_lists_what_jhsdb_lists_under_c2_and_the_code_is_the_models(void **state)
{
    assert_contains(compare_with_jhsdb(""), "compiler: c2");
    assert_has_jdk17_code(scratch_path("core"));
}

static void the_walker_lists_what_jhsdb_lists_under_c1(void **state)
{
    assert_contains(compare_with_jhsdb("-XX:TieredStopAtLevel=1 -XX:+PreserveFramePointer"),
                    "compiler: c1");
}

/** An entry of gHotSpotVMStructs, and one of gHotSpotVMTypes. */
struct real_field {
    const char *type;
    const char *name;
    const char *field_type;
    int32_t is_static;
    int64_t offset;
    const void *address;
};

struct real_type {
    const char *name;
    const char *superclass;
    int32_t flags[3];
    uint64_t size;
};

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static void check_field(const struct real_field *real, const struct hotspot_field *ours)
{
    while (real->type &&
           (strcmp(real->type, ours->type) != 0 || strcmp(real->name, ours->name) != 0))
        real++;
    if (!real->type || (real->is_static ? STATIC_FIELD : real->offset) != ours->offset)
        fail_test("libjvm has no %s::%s at %ld", ours->type, ours->name, ours->offset);
    assert_string_equal(or_empty(real->field_type), or_empty(ours->field_type));
}

static void check_type(const struct real_type *real, const struct hotspot_type *ours)
{
    while (real->name && strcmp(real->name, ours->name) != 0)
        real++;
    if (!real->name || real->size != ours->size)
        fail_test("libjvm has no %s of %lu bytes", ours->name, ours->size);
    assert_string_equal(or_empty(real->superclass), or_empty(ours->superclass));
}

static void every_field_and_type_that_the_guest_publishes_is_in_libjvm_too(void **state)
{
    void *libjvm = dlopen(JDK "/lib/server/libjvm.so", RTLD_NOW);
    assert_non_null(libjvm);
    const struct real_field *const *fields = dlsym(libjvm, "gHotSpotVMStructs");
    const struct real_type *const *types = dlsym(libjvm, "gHotSpotVMTypes");
    for (size_t i = 0; i < hotspot_field_count; i++)
        check_field(*fields, &hotspot_fields[i]);
    for (size_t i = 0; i < hotspot_type_count; i++)
        check_type(*types, &hotspot_types[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_walker_lists_what_jhsdb_lists_under_c2_and_the_code_is_the_models),
        cmocka_unit_test(the_walker_lists_what_jhsdb_lists_under_c1),
        cmocka_unit_test(every_field_and_type_that_the_guest_publishes_is_in_libjvm_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
