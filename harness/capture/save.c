#include "harness/capture/save.h"

#include "harness/scenario/rewrite.h"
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
    struct text *report;
    bool made_folder;
    VECTOR(const char *) made_files;
};

/** The names of the folders that lead to a core are nobody else's business. */
static const char *discreet_path(struct arena *arena, const char *out, const char *core_path)
{
    const char *path = path_from(arena, out, core_path);
    const char *rest = path;
    while (starts_with(rest, "../"))
        rest += strlen("../");
    return *path == '/' || (rest > path && strchr(rest, '/')) ? basename(path) : path;
}

const struct capture *capture_moved_to(struct arena *arena, const struct capture *capture,
                                       const char *out)
{
    struct capture *moved = arena_copy(arena, capture, sizeof *capture);
    struct capture_module *modules =
        arena_copy(arena, capture->modules, capture->module_count * sizeof *modules);
    for (size_t i = 0; i < capture->module_count; i++) {
        if (modules[i].path.text && modules[i].debug_path.text)
            modules[i].debug_path.text = path_from(arena, out, modules[i].debug_path.text);
        if (modules[i].path.text)
            modules[i].path.text = path_from(arena, out, modules[i].path.text);
    }
    moved->modules = modules;
    moved->core_path = discreet_path(arena, out, capture->core_path);
    return moved;
}

static const char *stored_name(struct arena *arena, const char *name, struct file_view file)
{
    enum {
        HASH_SHIFT = 16
    };
    uint64_t hash = file.size;
    for (size_t i = 0; i < file.size; i += sizeof hash) {
        uint64_t word = 0;
        size_t left = file.size - i;
        memcpy(&word, file.bytes + i, left < sizeof word ? left : sizeof word);
        hash = mix_bits(hash ^ word);
    }
    // With the hash last, a rule such as "*.so" in .gitignore does not hide the file.
    return arena_format(arena, "%.200s-%012lx", name, hash >> HASH_SHIFT);
}

/** Sets `*stored` to the copy's path from the scenario. */
static bool save_file(struct saver *saver, const char *source, const char *name,
                      struct file_view file, struct name *stored, struct error *error)
{
    name = stored_name(&saver->arena, name, file);
    stored->text = arena_format(&saver->arena, MODULE_FOLDER "/%s", name);
    const char *path = arena_format(&saver->arena, "%s/%s", saver->folder, name);
    text_add(saver->report, "   %s: all %zu bytes of %s\n", path, file.size, source);
    struct file_view existing;
    if (file_view_open(&existing, path, error)) {
        bool is_same =
            existing.size == file.size && memcmp(existing.bytes, file.bytes, existing.size) == 0;
        file_view_close(existing);
        return is_same || FAIL_AT(error, (struct place){.file = path},
                                  "it is not the module that its name says; remove it");
    }
    if (mkdir(saver->folder, 0777) == 0)
        saver->made_folder = true;
    else if (errno != EEXIST)
        return FAIL_AT(error, (struct place){.file = saver->folder}, "cannot make the folder: %s",
                       strerror(errno));
    if (!file_write(path, file.bytes, file.size, error))
        return false;
    *VECTOR_ADD(&saver->made_files) = path;
    return true;
}

static bool save_debug_file(struct saver *saver, struct capture_module *module, struct error *error)
{
    struct file_view file;
    const char *source = module->debug_path.text;
    if (!file_view_open(&file, source, error))
        return false;
    bool ok = save_file(saver, source, arena_format(&saver->arena, "%s.debug", module->name), file,
                        &module->debug_path, error);
    file_view_close(file);
    return ok;
}

static bool save_modules(struct saver *saver, const struct capture *capture, struct error *error)
{
    struct capture_module *modules = (struct capture_module *)capture->modules;
    for (struct capture_module *module = modules; module < modules + capture->module_count;
         module++) {
        if (module->path.text)
            continue;
        if (saver->report->length == 0)
            text_add(saver->report, "Copied these files:\n");
        struct file_view file = {module->loaded->file, module->loaded->file_size};
        if (!save_file(saver, module->source_path ? module->source_path : "the core's vDSO",
                       module->name, file, &module->path, error) ||
            (module->debug_path.text && !save_debug_file(saver, module, error)))
            return false;
    }
    return true;
}

bool capture_save(const struct scenario *scenario, const char *path, bool is_update,
                  struct text *report, struct error *error)
{
    struct saver saver = {.report = report};
    struct text fresh = {0};
    struct text updated = {0};
    const struct text *yaml = is_update ? &updated : &fresh;
    struct scenario moved = *scenario;
    saver.folder = path_beside(&saver.arena, path, MODULE_FOLDER);
    moved.core = capture_moved_to(&saver.arena, scenario->core, path);
    bool ok = save_modules(&saver, moved.core, error) && scenario_write(&fresh, &moved, error) &&
              (!is_update || scenario_rewrite_core(&updated, path, &fresh, error)) &&
              (yaml->length <= YAML_SIZE_LIMIT ||
               FAIL(error, "the scenario would pass the limit of %d MiB", YAML_SIZE_LIMIT >> 20)) &&
              file_write(path, yaml->bytes, yaml->length, error);
    for (size_t i = 0; !ok && i < saver.made_files.count; i++)
        unlink(saver.made_files.items[i]);
    if (!ok && saver.made_folder)
        rmdir(saver.folder);
    text_add(report, "Wrote %s (%zu bytes), which needs %zu module%s in %s/\n", path, yaml->length,
             moved.core->module_count, plural(moved.core->module_count), saver.folder);
    text_deinit(&fresh);
    text_deinit(&updated);
    free((void *)saver.made_files.items);
    arena_deinit(&saver.arena);
    return ok;
}
