/* The HotSpot model and its walker, beside real JVMs. */
#include "emulated/runtimes/hotspot/jdks.h"
#include "helpers/jdk17.h"
#include "helpers/jvms.h"
#include "helpers/report.h"
#include "support/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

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

/** The same, with no bci, for the VM's own `jstack`. */
static void add_own_frames(struct text *frames, const char *listing)
{
    const char *line = strstr(listing, "\n\"main\"");
    assert_non_null(line);
    const char *end = strstr(line, "\n\n");
    while ((line = strstr(line + 1, "\n\tat ")) && line < end) {
        const char *method = line + strlen("\n\tat ");
        text_add(frames, "%.*s\n", (int)strcspn(method, "("), method);
    }
}

/** Compares them with an imported scenario's. jhsdb gives a native method the index 0. */
static void assert_same_frames(struct text *theirs, const char *scenario, bool has_bcis)
{
    struct text ours = {0};
    for (const char *at = scenario; (at = strstr(at, "{method: ")); at++) {
        const char *method = at + strlen("{method: ");
        size_t length = strcspn(method, ",}");
        if (starts_with(method, "StubRoutines"))
            continue;
        text_add(&ours, "%.*s", (int)length, method);
        if (has_bcis)
            text_add(&ours, " %ld",
                     method[length] == ',' ? strtol(method + length + strlen(", bci:"), NULL, 10)
                                           : 0);
        text_add(&ours, "\n");
    }
    assert_string_equal(text_string(&ours), text_string(theirs));
    text_deinit(theirs);
    text_deinit(&ours);
}

/** Returns the imported scenario's text. */
static const char *import_core(const struct jvm *jvm, const char *flags)
{
    const char *folder = scratch_path("");
    const char *path = scratch_path("jvm.yaml");
    allow_commands(SECONDS_ALLOWED);
    assert_status(run_shell("tests/programs/dump_jvm.sh '%s' '%s' %s", jvm->home, folder, flags),
                  0);
    assert_status(run_shell(TRUESTACK " import '%s/core' --exe '%s/bin/java' -u hotspot "
                                      "--thread \"$(cat '%s/thread')\" --force --out '%s'",
                            folder, jvm->home, folder, path),
                  0);
    const char *scenario = read_whole_file(path, NULL);
    assert_contains(scenario, "end: root");
    assert_contains(scenario, "kind: interpreted, methods: [{method: Stopped.main, bci: ");
    assert_contains(scenario, "kind: native method, methods: [{method: java.lang.Thread.sleep");
    assert_contains(scenario,
                    "}, {method: Stopped.inlinedOuter, bci: 3}, {method: Stopped.compiled");
    json_t *result = case_of(run_truestack("run '%s' -u hotspot", path), NULL, NULL, NULL);
    assert_int_equal(verdict_count(result, "exact"), 1);
    return scenario;
}

static const char *compare_with_jhsdb(const char *flags)
{
    const char *scenario = import_core(jvms, flags);
    struct outcome jstack = run_shell("'%s/bin/jhsdb' jstack --exe '%s/bin/java' --core '%s'",
                                      jvms->home, jvms->home, scratch_path("core"));
    assert_status(jstack, 0);
    assert_contains(jstack.out, "(Compiled frame [deoptimized])");
    struct text theirs = {0};
    add_jstack_frames(&theirs, jstack.out);
    assert_same_frames(&theirs, scenario, true);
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

/** The jhsdb of these builds cannot read their cores. */
static void in_a_later_jdks_core_the_walker_lists_what_the_vm_listed(void **state)
{
    for (const struct jvm *jvm = jvms + 1; jvm < jvms + JVM_COUNT; jvm++) {
        if (jvm->is_foreign)
            continue;
        const char *scenario = import_core(jvm, "-Djdk.reflect.useNativeAccessorOnly=true");
        assert_contains(scenario, "compiler: c2");
        struct text theirs = {0};
        add_own_frames(&theirs, read_whole_file(scratch_path("jstack"), NULL));
        assert_same_frames(&theirs, scenario, false);
    }
}

static void raw_pointers_lead_to_libjvm_the_thread_and_the_code_as_it_is_now(void **state)
{
    const char *plugin = scratch_path("pointers.so");
    allow_commands(SECONDS_ALLOWED);
    assert_status(run_shell("cc -shared -fPIC -D_GNU_SOURCE -I include "
                            "tests/programs/jvm_pointers_plugin.c -o '%s'",
                            plugin),
                  0);
    struct outcome run = run_shell("cd '%s' && " TRUESTACK " run %s --from Sum.main --thread main "
                                   "--module generated --stop first -u '%s' -- -Xint -cp . Sum",
                                   compile_java("Sum"), jvm_command(jvms), plugin);
    assert_contains(run.out, "stops: thread found, code found");
    assert_null(strstr(run.out, " lost, code"));
    assert_null(strstr(run.out, "code lost"));
    assert_null(strstr(run.out, "(crash)"));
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

static void check_field(const struct real_field *real, const struct hotspot_field *ours,
                        bool has_its_offset)
{
    if (!ours->name)
        return;
    while (real->type &&
           (strcmp(real->type, ours->type) != 0 || strcmp(real->name, ours->name) != 0))
        real++;
    if (!real->type || real->is_static != (ours->offset == STATIC_FIELD) ||
        (has_its_offset && !real->is_static && real->offset != ours->offset))
        fail_test("libjvm has no %s::%s at %ld", ours->type, ours->name, ours->offset);
    assert_string_equal(or_empty(real->field_type), or_empty(ours->field_type));
}

static void check_type(const struct real_type *real, const struct hotspot_type *ours,
                       bool has_its_size)
{
    if (!ours->name)
        return;
    while (real->name && strcmp(real->name, ours->name) != 0)
        real++;
    if (!real->name || (has_its_size && real->size != ours->size))
        fail_test("libjvm has no %s of %lu bytes", ours->name, ours->size);
    assert_string_equal(or_empty(real->superclass), or_empty(ours->superclass));
}

/** What all of the model's JDKs share has JDK 17's offsets and sizes. */
static void every_field_and_type_that_the_guest_publishes_is_in_libjvm_too(void **state)
{
    for (size_t id = 0; id < HOTSPOT_JDK_COUNT; id++) {
        const struct hotspot_jdk *jdk = &hotspot_jdks[id];
        assert_int_equal(strtol(jvms[id].name, NULL, 10), jdk->version);
        void *libjvm =
            dlmopen(LM_ID_NEWLM, formatted("%s/lib/server/libjvm.so", jvms[id].home), RTLD_NOW);
        if (!libjvm)
            fail_test("%s", dlerror());
        const struct real_field *const *fields = dlsym(libjvm, "gHotSpotVMStructs");
        const struct real_type *const *types = dlsym(libjvm, "gHotSpotVMTypes");
        for (size_t i = 0; i < hotspot_field_count; i++)
            check_field(*fields, &hotspot_fields[i], id == HOTSPOT_JDK_17);
        for (size_t i = 0; i < hotspot_type_count; i++)
            check_type(*types, &hotspot_types[i], id == HOTSPOT_JDK_17);
        for (size_t i = 0; i < HOTSPOT_FIELD_COUNT; i++)
            check_field(*fields, &jdk->fields[i], true);
        for (size_t i = 0; i < HOTSPOT_TYPE_COUNT; i++)
            check_type(*types, &jdk->types[i], true);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_walker_lists_what_jhsdb_lists_under_c2_and_the_code_is_the_models),
        cmocka_unit_test(the_walker_lists_what_jhsdb_lists_under_c1),
        cmocka_unit_test(in_a_later_jdks_core_the_walker_lists_what_the_vm_listed),
        cmocka_unit_test(raw_pointers_lead_to_libjvm_the_thread_and_the_code_as_it_is_now),
        cmocka_unit_test(every_field_and_type_that_the_guest_publishes_is_in_libjvm_too),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
