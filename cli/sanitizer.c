#include "cli/commands.h"

#include "support/file.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PLUGIN_SIZE_LIMIT = 1 << 30
};

/**
 * gcc puts the runtime first among the libraries that a file needs. clang leaves it to the
 * program, or names one that is not on the loader's path.
 */
static const char *asan_runtime_of(struct arena *arena, const char *path)
{
    uint8_t *file = NULL;
    size_t size = 0;
    struct module module;
    struct error ignored;
    bool ok = file_read(arena, path, PLUGIN_SIZE_LIMIT, &file, &size, &ignored) &&
              module_read_elf(&module, arena, path, file, size, 0, &ignored);
    const char *named = ok && module.needs && strstr(module.needs, "asan") ? module.needs : NULL;
    bool is_clangs = named ? strstr(named, "clang_rt") != NULL
                           : ok && memmem(file, size, "__asan_init", sizeof "__asan_init");
    return is_clangs && access(CLANG_ASAN_RUNTIME, R_OK) == 0 ? CLANG_ASAN_RUNTIME : named;
}

static void prepend(struct arena *arena, const char *variable, const char *value)
{
    const char *old = getenv(variable);
    setenv(variable, arena_format(arena, "%s:%s", value, old ? old : ""), 1);
}

void restart_for_sanitizer(const struct settings *settings, bool symbolize, char **argv)
{
    struct arena arena = {0};
    const char *preloaded = getenv("LD_PRELOAD");
    for (size_t i = 0; i < settings->unwinders.count && !dlsym(RTLD_DEFAULT, "__asan_init"); i++) {
        const struct unwinder *unwinder = &settings->unwinders.items[i];
        const char *runtime = unwinder->is_built_in || unwinder->is_guest
                                  ? NULL
                                  : asan_runtime_of(&arena, unwinder->path);
        if (!runtime || (preloaded && strstr(preloaded, runtime)))
            continue;
        prepend(&arena, "LD_PRELOAD", runtime);
        // Naming the frames of a report that nobody will see takes far longer than a walk.
        prepend(&arena, "ASAN_OPTIONS",
                symbolize ? "detect_leaks=0" : "detect_leaks=0:symbolize=0");
        execv("/proc/self/exe", argv);
    }
    arena_deinit(&arena);
}
