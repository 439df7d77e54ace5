#include "harness/report/shards.h"

#include "emulated/image/module.h"
#include "harness/baseline/identity.h"
#include "harness/report/json.h"
#include "support/file_view.h"
#include "support/random.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

static uint64_t mix_string(uint64_t hash, const char *text)
{
    return mix_text(hash, text, strlen(text));
}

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
        file_view_open(&file, path, &ignored) && is_program_file(file.bytes, file.size)
            ? portable_name(arena, path)
            : NULL;
    hash = name ? mix_string(hash, name)
                : mix_text(mix_string(hash, basename(path)), (const char *)file.bytes, file.size);
    file_view_close(file);
    return hash;
}

json_t *shard_to_json(struct shard shard, const struct settings *settings, const char *const *files,
                      size_t file_count)
{
    struct arena arena = {0};
    uint64_t hash = mix_string(shard.count, options_identity(&arena, settings, NULL));
    hash = mix_bits(hash ^ settings->instruction_limit);
    for (size_t i = 0; i < file_count; i++)
        hash = mix_file(hash, &arena, files[i]);
    json_t *unwinders = json_array();
    for (size_t i = 0; i < settings->unwinders.count; i++) {
        hash = mix_string(hash, unwinder_identity(&arena, &settings->unwinders.items[i]));
        if (!settings->win64_default.path)
            json_array_append_new(unwinders, json_text(settings->unwinders.items[i].label));
    }
    json_t *asked = json_array();
    for (const struct arch *const *arch = settings->arches; *arch; arch++) {
        hash = mix_string(hash, (*arch)->name);
        json_array_append_new(asked, json_string((*arch)->name));
    }
    arena_deinit(&arena);
    return json_pack("{s:i, s:i, s:o, s:o, s:o}", "index", (int)shard.index, "count",
                     (int)shard.count, "run", json_sprintf("%016lx", hash), "unwinders", unwinders,
                     "arches", asked);
}
