#include "support/file_view.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_view_open(struct file_view *view, const char *path, struct error *error)
{
    *view = (struct file_view){0};
    struct place place = {.file = path};
    struct stat status;
    // Merely opening a device can have effects.
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL_AT(error, place, "not a regular file");
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return FAIL_AT(error, place, "cannot open: %s", strerror(errno));
    size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    bool ok = bytes != MAP_FAILED || FAIL_AT(error, place, "cannot read: %s", strerror(errno));
    close(descriptor);
    if (ok)
        *view = (struct file_view){bytes, size};
    return ok;
}

void file_view_close(struct file_view view)
{
    if (view.bytes)
        munmap((void *)view.bytes, view.size);
}

bool file_view_begins_like(struct file_view file, const char *pattern)
{
    char start[1024] = "";
    memcpy(start, file.bytes, file.size < sizeof start ? file.size : sizeof start - 1);
    return fnmatch(pattern, start, 0) == 0;
}
