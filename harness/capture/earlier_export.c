#include "harness/capture/earlier_export.h"

#include "emulated/core/core_file.h"
#include "support/file_view.h"
#include "support/random.h"

#include <fnmatch.h>
#include <string.h>

#define HEADING "# The next export replaces only those of these files that are unchanged.\n"

enum {
    /** It holds an ELF file's headers, and its build id. */
    START_SIZE = 1024
};

static const char *checksum_line(struct arena *arena, const char *name, const void *bytes,
                                 size_t size)
{
    return arena_format(arena, "# %016lx %s\n", mix_text(0, bytes, size), name);
}

void export_add_checksums(struct export *export)
{
    struct arena *arena = &export->arena;
    struct exported_file *commands = export->files.items;
    while (strcmp(commands->name, EXPORT_GDB_FILE) != 0)
        commands++;
    struct text text = {0};
    text_add(&text, "%.*s" HEADING, (int)commands->size, commands->bytes);
    for (const struct exported_file *file = export->files.items;
         file < export->files.items + export->files.count; file++)
        if (file != commands)
            text_add(&text, "%s", checksum_line(arena, file->name, file->bytes, file->size));
    // Its own line covers all that comes before.
    text_add(&text, "%s", checksum_line(arena, commands->name, text.bytes, text.length));
    commands->bytes = arena_copy(arena, text.bytes, text.length);
    commands->size = text.length;
    text_deinit(&text);
}

static struct file_view view_of(struct arena *arena, const char *folder, const char *name)
{
    struct file_view file;
    struct error ignored;
    file_view_open(&file, arena_format(arena, "%s/%s", folder, name), &ignored);
    return file;
}

static const char *text_of(struct arena *arena, struct file_view file)
{
    return file.size ? arena_copy(arena, file.bytes, file.size) : "";
}

static bool has_its_checksum(struct arena *arena, const char *commands, const char *name,
                             struct file_view file)
{
    // The name comes first, for a user's file may be large.
    if (strcmp(name, EXPORT_GDB_FILE) != 0)
        return strstr(commands, arena_format(arena, " %s\n", name)) &&
               strstr(commands, checksum_line(arena, name, file.bytes, file.size));
    size_t line_size = strlen(checksum_line(arena, name, "", 0));
    size_t covered = file.size > line_size ? file.size - line_size : 0;
    const char *line = checksum_line(arena, name, file.bytes, covered);
    return covered > 0 && memcmp(file.bytes + covered, line, line_size) == 0;
}

static const struct mapped_file *mapping_of(const struct core_file *core, const char *name)
{
    for (size_t i = 0; i < core->files.count; i++)
        if (strcmp(core->files.items[i].path, name) == 0)
            return &core->files.items[i];
    return NULL;
}

static bool is_mapped_in(const struct core_file *core, const char *name, struct file_view file)
{
    const struct mapped_file *mapping = mapping_of(core, name);
    size_t size = 0;
    const uint8_t *bytes = mapping ? core_bytes_at(core, mapping->start, &size) : NULL;
    if (!bytes || mapping->offset >= file.size)
        return false;
    // Past the end of its first segment, a page holds zeroes where the file goes on.
    size = size < START_SIZE ? size : START_SIZE;
    while (size > 0 && bytes[size - 1] == 0)
        size--;
    return size > 0 && size <= file.size - mapping->offset &&
           memcmp(bytes, file.bytes + mapping->offset, size) == 0;
}

static bool loads_only_libraries_of(const struct core_file *core, struct arena *arena,
                                    const char *commands)
{
    for (char *rest = arena_string(arena, commands), *line; (line = strsep(&rest, "\n"));) {
        char *name = line + strlen(EXPORT_ADD_LIBRARY);
        bool is_ours = fnmatch(EXPORT_ADD_LIBRARY "* -o 0x*", line, 0) == 0
                           ? mapping_of(core, strsep(&name, " ")) != NULL
                           : !*line || strcmp(line, "backtrace") == 0 ||
                                 fnmatch("set backtrace past-* on", line, 0) == 0;
        if (!is_ours)
            return false;
    }
    return true;
}

/** An export without checksums is known by its core: no other names a module by a bare name. */
static bool agrees_with_core(struct arena *arena, const char *folder, const char *name,
                             struct file_view file)
{
    if (strcmp(name, EXPORT_FRAMES_FILE) == 0)
        return fnmatch(EXPORT_MARK "*", text_of(arena, file), 0) == 0;
    struct file_view view = view_of(arena, folder, "core");
    struct core_file core;
    struct error ignored;
    bool is_ours = core_file_read(&core, "core", view.bytes, view.size, &ignored) &&
                   mapping_of(&core, "program");
    if (is_ours && strcmp(name, EXPORT_GDB_FILE) == 0)
        is_ours = loads_only_libraries_of(&core, arena, text_of(arena, file));
    else if (is_ours && strcmp(name, "core") != 0)
        is_ours = is_mapped_in(&core, name, file);
    core_file_deinit(&core);
    file_view_close(view);
    return is_ours;
}

bool export_wrote(struct arena *arena, const char *folder, const char *name)
{
    struct file_view script = view_of(arena, folder, EXPORT_GDB_FILE);
    struct file_view file = view_of(arena, folder, name);
    const char *commands = text_of(arena, script);
    bool is_ours =
        file.size > 0 && (strstr(commands, HEADING) ? has_its_checksum(arena, commands, name, file)
                                                    : agrees_with_core(arena, folder, name, file));
    file_view_close(file);
    file_view_close(script);
    return is_ours;
}
