/* From nothing, the fuzzer catches each broken walker on each of its architectures. */
#include "helpers/fuzzing.h"

#include "harness/built_in/unwinder_find.h"
#include "harness/host/unwinder.h"

#include <string.h>

/** The default level excuses these defects, by design. */
static const char *level_for(const char *name)
{
    if (strcmp(name, "loses-registers") == 0)
        return "full";
    return strcmp(name, "stops-at-gap") == 0 ? "honest" : "exact";
}

static struct unwinder described(struct arena *arena, const char *label)
{
    struct unwinder unwinder;
    struct error error;
    if (!unwinder_find(&unwinder, arena, label, &error) || !unwinder_describe(&unwinder, &error))
        fail_test("%s", error.message);
    return unwinder;
}

static void each_broken_walker_is_caught_within_ten_thousand_programs(void **state)
{
    struct arena arena = {0};
    size_t count = 0;
    char *names =
        arena_string(&arena, described(&arena, BUILD_DIR "/unwinders/broken.so").declares.variants);
    for (const char *name = NULL; (name = strsep(&names, " "));) {
        // Printing is no defect of a walk, and NAME-always is NAME at more stops.
        if (!*name || strcmp(name, "print") == 0 || strstr(name, "-always"))
            continue;
        // Only wrong tables provoke this one, and with those the fuzzer asks for no more than
        // `safe`.
        if (strcmp(name, "cycle-misses-frame-0") == 0)
            continue;
        // These need a hand-written call, and one that breaks Windows's rule of padding.
        if (words_include("win64-epilog-in-caller win64-no-minus-1", name))
            continue;
        struct unwinder unwinder =
            described(&arena, formatted(BUILD_DIR "/unwinders/broken.so:%s", name));
        // At the default limit, each hang would take seconds to confirm.
        const char *label = formatted("broken:%s%s", name,
                                      words_include("spin sleep", name) ? " --timeout 0.05" : "");
        for (const struct arch *const *arch = arches; *arch; arch++) {
            if (!unwinder_walks(&unwinder, *arch))
                continue;
            assert_short_and_replayable(
                run_fuzz("-u %s --arch %s --expect %s --runs 10000 --max-findings 1 -j 1", label,
                         (*arch)->name, level_for(name)),
                label);
            count++;
        }
    }
    assert_true(count >= 100);
    arena_deinit(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_broken_walker_is_caught_within_ten_thousand_programs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
