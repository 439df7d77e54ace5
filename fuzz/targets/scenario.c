/* Any bytes as a scenario: it is read and checked and, if it is small, built. */
#include "target.h"

#include "harness/run/loaded_scenario.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SMALL_FUNCTION_COUNT = 32
};

/** Building must neither open a file that the input names nor start an assembler. */
static bool is_quick_to_build(const struct scenario *scenario)
{
    const struct program *program = &scenario->program;
    for (size_t i = 0; i < program->function_count; i++)
        if (program->functions[i].assembly.count)
            return false;
    return !scenario->program_path.text && !scenario->core &&
           program->function_count <= SMALL_FUNCTION_COUNT;
}

static void check_refusal(const struct error *error)
{
    if (error->kind != ERROR_HARNESS && error->message[0])
        return;
    fprintf(stderr, "not a proper refusal: %s\n", error->message);
    abort();
}

static void build(const struct scenario *scenario, const struct arch *arch)
{
    static const struct settings settings = {.level = LEVEL_COUNT};
    struct loaded_scenario loaded;
    struct error error = {0};
    if (!loaded_scenario_init(&loaded, scenario, arch, &settings, &error))
        check_refusal(&error);
    loaded_scenario_deinit(&loaded);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct scenario scenario;
    struct error error = {0};
    if (!scenario_parse(&scenario, "input.yaml", bytes, size, &error)) {
        check_refusal(&error);
    } else if (is_quick_to_build(&scenario)) {
        for (const struct arch *const *arch = arches; *arch; arch++)
            if (arches_allow(scenario.arches, *arch))
                build(&scenario, *arch);
    }
    scenario_deinit(&scenario);
    return 0;
}
