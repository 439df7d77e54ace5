#include "harness/report/shards.h"

#include "emulated/image/module.h"
#include "harness/baseline/identity.h"
#include "support/file_view.h"
#include "support/random.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

/** Its name in a suite or below the current folder, or else NULL. */
static const char *portable_name(struct arena *arena, const char *path)
{
    char here[PATH_MAX];
    const char *identity = scenario_identity(arena, path);
    if (*identity != '/')
        return identity;
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    return length && strncmp(identity, here, length) == 0 && identity[length] == '/'
               ? identity + length
               : NULL;
}

/** Each machine of a matrix may have folders of its own, and its own build of a program. */
static uint64_t mix_file(uint64_t hash, struct arena *arena, const char *path)
{
    struct file_view file;
    struct error ignored;
    const char *name =
        file_view_open(&file, path, &ignored) && container_of_file(file.bytes, file.size)
            ? portable_name(arena, path)
            : NULL;
    hash = name ? mix_string(hash, name)
                : mix_text(mix_string(hash, basename(path)), (const char *)file.bytes, file.size);
    file_view_close(file);
    return hash;
}

void shard_describe(struct shard *shard, struct arena *arena, const struct settings *settings,
                    const char *const *files, size_t file_count)
{
    uint64_t hash = mix_string(shard->count, options_identity(arena, settings, NULL));
    hash = mix_bits(hash ^ settings->instruction_limit);
    for (size_t i = 0; i < file_count; i++)
        hash = mix_file(hash, arena, files[i]);
    shard->unwinders =
        (const char **)arena_allocate(arena, settings->unwinders.count, sizeof(char *));
    for (size_t i = 0; i < settings->unwinders.count; i++) {
        hash = mix_string(hash, unwinder_identity(arena, &settings->unwinders.items[i]));
        if (!settings->uses_references)
            shard->unwinders[shard->unwinder_count++] = settings->unwinders.items[i].label;
    }
    shard->arches = (const char **)arena_allocate(arena, ARCH_LIMIT, sizeof(char *));
    for (const struct arch *const *arch = settings->arches; *arch; arch++) {
        hash = mix_string(hash, (*arch)->name);
        shard->arches[shard->arch_count++] = (*arch)->name;
    }
    shard->run = arena_format(arena, "%016lx", hash);
}
