#include "cli/compiled_rung.h"

#include "cli/paths.h"
#include "harness/scenario/writer.h"

#include <unistd.h>

/** Gives the scenario of a bundled program in a form that can be saved anywhere. */
static bool scenario_text(const char **yaml, const char *program, struct arena *arena,
                          struct error *error)
{
    struct scenario scenario;
    struct text text = {0};
    bool ok = scenario_read(&scenario, arena_format(arena, "%s.yaml", program), error);
    scenario.about = NULL; // `port` says what went wrong there.
    ok = ok && scenario_write(&text, &scenario, error);
    *yaml = arena_string(arena, text_string(&text));
    text_deinit(&text);
    scenario_deinit(&scenario);
    return ok;
}

bool compiled_rung(struct rung *rung, const struct arch *arch, const struct declaration *declares,
                   struct arena *arena, struct error *error)
{
    static const struct {
        const char *name;
        const char *compiler;
        uint32_t needs;
    } programs[] = {
        {"frames", "gcc", 0},
        {"frames", "clang", 0},
        {"debug-frame", "gcc", TRUESTACK_READS_DEBUG_FRAME},
        {"debug-frame", "clang", TRUESTACK_READS_DEBUG_FRAME},
    };
    *rung =
        (struct rung){"compiler output",
                      .advice = "Follow what gcc and clang write. Where their tables are wrong, "
                                "you are not blamed."};
    const char **next = rung->scenarios;
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const char *path =
            path_expand(arena, arena_format(arena, BUNDLED_PREFIX "compiled/%s-%s-%s",
                                            programs[i].name, arch->name, programs[i].compiler));
        if (!(programs[i].needs & ~declares->reads) && access(path, F_OK) == 0 &&
            !scenario_text(next++, path, arena, error))
            return false;
    }
    return true;
}
