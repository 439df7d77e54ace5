#include "support/path.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_beside(struct arena *arena, const char *neighbour, const char *path)
{
    const char *slash = strrchr(neighbour, '/');
    return slash && *path != '/'
               ? arena_format(arena, "%.*s/%s", (int)(slash - neighbour), neighbour, path)
               : path;
}

const char *program_folder(struct arena *arena)
{
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return ".";
    return arena_copy(arena, program, (size_t)(strrchr(program, '/') - program));
}

const char *path_within(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/')
               ? path + length
               : NULL;
}

bool is_in_folder(const char *path, const char *folder)
{
    char real_path[PATH_MAX];
    char real_folder[PATH_MAX];
    return realpath(path, real_path) && realpath(folder, real_folder) &&
           path_within(real_path, real_folder);
}

static bool is_file(const struct stat *wanted, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == wanted->st_dev &&
           status.st_ino == wanted->st_ino;
}

bool is_open_on(int descriptor, const char *path)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && is_file(&status, path);
}

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder == '/' ? folder : "/tmp";
}

bool is_same_file(const char *a, const char *b)
{
    struct stat status;
    return stat(a, &status) == 0 && is_file(&status, b);
}

const char *path_from(struct arena *arena, const char *out, const char *file)
{
    char target[PATH_MAX];
    char folder[PATH_MAX];
    if (!realpath(file, target))
        return file;
    if (!out || !realpath(dirname(arena_string(arena, out)), folder))
        return arena_string(arena, target);
    const char *from = arena_format(arena, "%s/", folder);
    size_t common = 0;
    for (size_t i = 0; from[i] && from[i] == target[i]; i++)
        common = from[i] == '/' ? i + 1 : common;
    if (common == 1)
        return arena_string(arena, target);
    const char *path = arena_string(arena, target + common);
    for (const char *letter = from + common; *letter; letter++)
        path = *letter == '/' ? arena_format(arena, "../%s", path) : path;
    return path;
}
