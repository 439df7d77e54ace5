/*
 * Prints its environment, and each file or folder that it is given, and keeps all of it on the
 * stack. "!PATH" is overwritten and then removed, "#PATH" gives its status, and "=N" ends the run
 * with that status.
 */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SEEN_SIZE = 1 << 16,
    PART_SIZE = 1024,
};

__attribute__((noinline)) void report(const char *seen)
{
    fputs(seen, stdout);
}

static char *peek(char *end, const char *path)
{
    struct stat status;
    int file = open(path, O_RDONLY);
    if (file < 0 || fstat(file, &status) != 0)
        return end + sprintf(end, "%s: absent\n", path);
    end += sprintf(end, "%s: ", path);
    DIR *folder = S_ISDIR(status.st_mode) ? fdopendir(file) : NULL;
    for (struct dirent *entry = NULL; folder && (entry = readdir(folder));)
        end += *entry->d_name == '.' ? 0 : sprintf(end, "%s ", entry->d_name);
    ssize_t size = read(file, end, PART_SIZE);
    end += size > 0 ? strnlen(end, (size_t)size) : 0;
    return end + sprintf(end, "\n");
}

static char *spoil(char *end, const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT, 0666);
    if (write(file, "XX", 2) == 2)
        end = peek(end, path);
    unlink(path);
    return peek(end, path);
}

static char *describe(char *end, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return end + sprintf(end, "%s: inode %lu, owner %u, date %ld\n", path, status.st_ino,
                         status.st_uid, status.st_mtime);
}

int main(int argc, char **argv)
{
    char seen[SEEN_SIZE] = "";
    char *end = seen;
    int status = 0;
    for (char **variable = environ; *variable; variable++)
        end += sprintf(end, "%s\n", *variable);
    for (int i = 1; i < argc; i++) {
        if (*argv[i] == '=')
            status = (int)strtol(argv[i] + 1, NULL, 10);
        else if (*argv[i] == '#')
            end = describe(end, argv[i] + 1);
        else
            end = *argv[i] == '!' ? spoil(end, argv[i] + 1) : peek(end, argv[i]);
    }
    report(seen);
    return status;
}
