#include "harness/run/launcher.h"

#include "emulated/linux/sysroot.h"
#include "harness/built_in/asgct.h"
#include "support/child.h"
#include "support/file.h"

#include <limits.h>
#include <stdlib.h>

static const char *const *texts_of(struct arena *arena, const struct name *names, size_t count)
{
    const char **texts = (const char **)arena_allocate(arena, count + 1, sizeof *texts);
    for (size_t i = 0; i < count; i++)
        texts[i] = names[i].text;
    return texts;
}

/** Whichever pass comes to it first writes it, so even a guest that runs away is heard. */
static void write_output(void *context, uint64_t position, const void *bytes, size_t size)
{
    struct launcher *launcher = context;
    if (position < *launcher->written)
        return;
    *launcher->written = position + size;
    write_fully(launcher->output, bytes, size);
}

/** The option must precede the class. JAVA_TOOL_OPTIONS would be announced on standard error. */
static bool add_agent(struct launcher *launcher, const struct unwinder *unwinder,
                      const struct arch *arch, struct error *error)
{
    struct launch *launch = &launcher->launch;
    struct error refusal;
    if (!unwinder || !unwinder_suits_arch(unwinder, arch, &refusal))
        return true;
    const char *file = arena_format(&launcher->arena, "%s/%s.so", unwinder->path, arch->name);
    if (!file_view_open(&launcher->agent, file, error))
        return false;
    launch->lent.path = ASGCT_AGENT_PATH;
    launch->lent.bytes = launcher->agent.bytes;
    launch->lent.size = launcher->agent.size;
    size_t count = 0;
    while (launch->args[count])
        count++;
    const char **args = (const char **)arena_allocate(&launcher->arena, count + 2, sizeof *args);
    args[0] = "-agentpath:" ASGCT_AGENT_PATH;
    memcpy((void *)(args + 1), (const void *)launch->args, count * sizeof *args);
    launch->args = args;
    return true;
}

bool scenario_runs_java(const struct scenario *scenario)
{
    const char *program = scenario->program_path.text;
    char real[PATH_MAX];
    return program && realpath(program, real) && strcmp(basename(real), "java") == 0;
}

const struct unwinder *unwinder_with_agent(const struct scenario *scenario,
                                           const struct settings *settings)
{
    for (size_t i = 0; i < settings->unwinders.count; i++)
        if (is_asgct(&settings->unwinders.items[i]) && scenario_runs_java(scenario))
            return &settings->unwinders.items[i];
    return NULL;
}

bool launcher_suits(const struct launcher *launcher, const struct unwinder *unwinder,
                    struct error *error)
{
    return !is_asgct(unwinder) || launcher->launch.lent.path ||
           FAIL_UNSUPPORTED(error, (struct place){0},
                            "it is part of a real JVM, so the program must be `java`");
}

bool launcher_init(struct launcher *launcher, const struct scenario *scenario,
                   const struct arch *arch, const struct settings *settings, struct error *error)
{
    *launcher = (struct launcher){.output = settings->guest_output};
    struct arena *arena = &launcher->arena;
    struct launch_spec spec;
    if (!scenario->program_path.text)
        return launch_spec_is_empty(&settings->launch) ||
               FAIL(error,
                    "arguments, --stdin, --env, --share, --sysroot and --exit-status are for a "
                    "program, and this scenario runs none");
    if (!launch_spec_choose(&spec, arena, scenario, &settings->launch, error))
        return false;
    if (settings->launch.arg_count &&
        call_spec_choose(scenario->call, settings->call).function.text)
        return FAIL(error, "a function's arguments go in --args, not after --");
    launcher->launch = (struct launch){
        .program = scenario->program_path.text,
        .args = texts_of(arena, spec.args, spec.arg_count),
        .environment = texts_of(arena, spec.variables, spec.variable_count),
        .folder = spec.folder,
        .shares = texts_of(arena, spec.shares, spec.share_count),
        .input = spec.input.text ? launch_spec_locate(&spec, arena, spec.input.text) : NULL,
        .sysroot = spec.sysroot.text ? launch_spec_locate(&spec, arena, spec.sysroot.text)
                                     : default_sysroot(arena, arch),
        .exit_status = spec.exit_status,
        .seed = spec.seed,
    };
    if (settings->guest_output) {
        launcher->written = shared_allocate(sizeof *launcher->written);
        launcher->launch.write_output = write_output;
        launcher->launch.output_context = launcher;
    }
    return add_agent(launcher, unwinder_with_agent(scenario, settings), arch, error);
}

void launcher_deinit(struct launcher *launcher)
{
    if (launcher->written)
        shared_free(launcher->written, sizeof *launcher->written);
    file_view_close(launcher->agent);
    arena_deinit(&launcher->arena);
}
