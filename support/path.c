#include "support/path.h"

#include <string.h>
#include <sys/stat.h>

const char *path_beside(struct arena *arena, const char *neighbour, const char *path)
{
    const char *slash = strrchr(neighbour, '/');
    return slash && *path != '/'
               ? arena_format(arena, "%.*s/%s", (int)(slash - neighbour), neighbour, path)
               : path;
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
