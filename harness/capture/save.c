#include "harness/capture/save.h"

#include "harness/scenario/writer.h"
#include "support/file.h"
#include "support/file_view.h"
#include "support/path.h"
#include "support/random.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct saver {
    struct arena arena;
    const char *folder;
    bool made_folder;
    VECTOR(const char *) made_files;
};

/** The names of the folders that lead to a core are nobody else's business. */
static const char *discreet_path(struct arena *arena, const char *out, const char *core_path)
{
    const char *path = path_from(arena, out, core_path);
    const char *rest = path;
    while (strncmp(rest, "../", strlen("../")) == 0)
        rest += strlen("../");
    return *path == '/' || (rest > path && strchr(rest, '/')) ? basename(path) : path;
}

const struct capture *capture_moved_to(struct arena *arena, const struct capture *capture,
                                       const char *out)
{
    struct capture *moved = arena_copy(arena, capture, sizeof *capture);
    struct capture_module *modules =
        arena_copy(arena, capture->modules, capture->module_count * sizeof *modules);
    for (size_t i = 0; i < capture->module_count; i++)
        if (modules[i].path.text)
            modules[i].path.text = path_from(arena, out, modules[i].path.text);
    moved->modules = modules;
    moved->core_path = discreet_path(arena, out, capture->core_path);
    return moved;
}

static const char *stored_name(struct arena *arena, const struct module *module)
{
    enum {
        HASH_SHIFT = 16
    };
    uint64_t hash = module->file_size;
    for (size_t i = 0; i < module->file_size; i += sizeof hash) {
        uint64_t word = 0;
        size_t left = module->file_size - i;
        memcpy(&word, module->file + i, left < sizeof word ? left : sizeof word);
        hash = mix_bits(hash ^ word);
    }
    // With the hash last, a rule such as "*.so" in .gitignore does not hide the file.
    return arena_format(arena, "%.200s-%012lx", module->name, hash >> HASH_SHIFT);
}

static bool save_module(struct saver *saver, const struct module *module, const char *name,
                        struct error *error)
{
    const char *path = arena_format(&saver->arena, "%s/%s", saver->folder, name);
    struct file_view existing;
    if (file_view_open(&existing, path, error)) {
        bool is_same = existing.size == module->file_size &&
                       memcmp(existing.bytes, module->file, existing.size) == 0;
        file_view_close(existing);
        return is_same || FAIL_AT(error, (struct place){.file = path},
                                  "it is not the module that its name says; remove it");
    }
    if (mkdir(saver->folder, 0777) == 0)
        saver->made_folder = true;
    else if (errno != EEXIST)
        return FAIL_AT(error, (struct place){.file = saver->folder}, "cannot make the folder: %s",
                       strerror(errno));
    if (!file_write(path, module->file, module->file_size, error))
        return false;
    *VECTOR_ADD(&saver->made_files) = path;
    return true;
}

static bool save_modules(struct saver *saver, const struct capture *capture, struct error *error)
{
    struct capture_module *modules = (struct capture_module *)capture->modules;
    for (size_t i = 0; i < capture->module_count; i++) {
        if (modules[i].path.text)
            continue;
        const char *name = stored_name(&saver->arena, modules[i].loaded);
        modules[i].path.text = arena_format(&saver->arena, MODULE_FOLDER "/%s", name);
        if (!save_module(saver, modules[i].loaded, name, error))
            return false;
    }
    return true;
}

bool capture_save(const struct scenario *scenario, const char *path, size_t *size,
                  struct error *error)
{
    struct saver saver = {0};
    struct text yaml = {0};
    struct scenario moved = *scenario;
    saver.folder = path_beside(&saver.arena, path, MODULE_FOLDER);
    moved.core = capture_moved_to(&saver.arena, scenario->core, path);
    bool ok = save_modules(&saver, moved.core, error) && scenario_write(&yaml, &moved, error) &&
              (yaml.length <= YAML_SIZE_LIMIT ||
               FAIL(error, "the scenario would pass the limit of %d MiB", YAML_SIZE_LIMIT >> 20)) &&
              file_write(path, yaml.bytes, yaml.length, error);
    for (size_t i = 0; !ok && i < saver.made_files.count; i++)
        unlink(saver.made_files.items[i]);
    if (!ok && saver.made_folder)
        rmdir(saver.folder);
    *size = yaml.length;
    text_deinit(&yaml);
    free((void *)saver.made_files.items);
    arena_deinit(&saver.arena);
    return ok;
}
