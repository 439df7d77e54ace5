#include "support/folder.h"

#include "support/arena.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool make_folders(const char *path)
{
    struct arena arena = {0};
    char *copy = arena_format(&arena, "%s/", path);
    int failure = 0;
    for (char *slash = copy; !failure && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        failure = mkdir(copy, 0777) == 0 || errno == EEXIST ? 0 : errno;
    }
    arena_deinit(&arena);
    errno = failure;
    return !failure;
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_has_entries(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    bool has_one = false;
    for (const struct dirent *entry; !has_one && (entry = readdir(folder));)
        has_one = strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(folder);
    return has_one;
}
