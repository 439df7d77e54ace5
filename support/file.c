#include "support/file.h"

#include "support/folder.h"
#include "support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

static bool read_open_file(struct arena *arena, int descriptor, struct place place, size_t limit,
                           uint8_t **bytes, size_t *size, struct error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return FAIL_AT(error, place, "not a regular file");
    *size = (size_t)status.st_size;
    if (*size > limit)
        return FAIL_AT(error, place, "the file has %zu bytes; the limit is %zu MiB", *size,
                       limit >> 20);
    *bytes = arena_allocate(arena, *size + 1, 1);
    for (size_t done = 0; done < *size;) {
        ssize_t count = read(descriptor, *bytes + done, *size - done);
        if (count <= 0)
            return FAIL_AT(error, place, "cannot read: %s",
                           count ? strerror(errno) : "the file is shorter than its stated size");
        done += (size_t)count;
    }
    return true;
}

bool file_read(struct arena *arena, const char *path, size_t limit, uint8_t **bytes, size_t *size,
               struct error *error)
{
    struct place place = {.file = path};
    // Without O_NONBLOCK, opening a FIFO would wait for a writer.
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return FAIL_AT(error, place, "cannot open: %s", strerror(errno));
    bool ok = read_open_file(arena, descriptor, place, limit, bytes, size, error);
    close(descriptor);
    return ok;
}

const char *file_first_line(struct arena *arena, const char *path)
{
    enum {
        SIZE_LIMIT = 1 << 20
    };
    uint8_t *bytes = NULL;
    size_t size = 0;
    struct error ignored;
    if (!file_read(arena, path, SIZE_LIMIT, &bytes, &size, &ignored))
        return NULL;
    return arena_copy(arena, bytes, strcspn((char *)bytes, "\r\n"));
}

bool write_fully(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

/** A link in /proc, which /dev/stdout leads to, stands for a descriptor and not for a name. */
static bool is_in_proc(struct arena *arena, const char *link)
{
    struct statfs system;
    return statfs(path_beside(arena, link, "."), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

struct destination file_destination(struct arena *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t length = 0;
    for (int i = 0; i < MAXSYMLINKS && (length = readlink(path, target, sizeof target)) > 0; i++) {
        if (is_in_proc(arena, path))
            return (struct destination){path, .is_stream = true};
        path = path_beside(arena, path, arena_copy(arena, target, (size_t)length));
    }
    struct stat status;
    return (struct destination){path, lstat(path, &status) == 0 && !S_ISREG(status.st_mode)};
}

/** One of our own descriptors is shared, so that what is written to it otherwise stays. */
static int open_stream(const char *path)
{
    char *end = NULL;
    int number = (int)strtol(basename(path), &end, 10);
    return !*end && is_open_on(number, path) ? fcntl(number, F_DUPFD_CLOEXEC, 0)
                                             : open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

static bool write_and_close(int descriptor, const void *bytes, size_t size)
{
    bool is_written = write_fully(descriptor, bytes, size);
    return close(descriptor) == 0 && is_written;
}

/** Not every user may give a file away, and not every file system has permissions to keep. */
static void take_owner_and_mode(int descriptor, const struct stat *old)
{
    bool has_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                     fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & ACCESSPERMS;
    // Another group gets no more than everybody had.
    (void)fchmod(descriptor, has_group ? mode : mode & (~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3));
}

static const char *temporary_beside(struct arena *arena, const char *path)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return path_beside(arena, path,
                       arena_format(arena, ".truestack-%d-%ld.tmp", getpid(), now.tv_nsec));
}

static bool fail_to_write(const char *path, struct error *error)
{
    return FAIL_AT(error, (struct place){.file = path}, "cannot write: %s", strerror(errno));
}

bool file_stage(struct staged_file *file, struct arena *arena, const char *path, const void *bytes,
                size_t size, struct error *error)
{
    struct destination destination = file_destination(arena, path);
    *file = (struct staged_file){.path = destination.path};
    if (destination.is_stream) {
        int stream = open_stream(destination.path);
        return (stream >= 0 && write_and_close(stream, bytes, size)) || fail_to_write(path, error);
    }
    struct stat old;
    bool exists = stat(file->path, &old) == 0;
    const char *temporary = temporary_beside(arena, file->path);
    int descriptor = open(temporary, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, exists ? 0600 : 0666);
    if (descriptor < 0)
        return fail_to_write(path, error);
    file->temporary = temporary;
    if (exists)
        take_owner_and_mode(descriptor, &old);
    return write_and_close(descriptor, bytes, size) || fail_to_write(path, error);
}

bool file_commit(struct staged_file *file, struct error *error)
{
    if (file->temporary && rename(file->temporary, file->path) != 0)
        return fail_to_write(file->path, error);
    file->temporary = NULL;
    return true;
}

void file_discard(struct staged_file *file)
{
    if (file->temporary)
        unlink(file->temporary);
}

bool file_write(const char *path, const void *bytes, size_t size, struct error *error)
{
    struct arena arena = {0};
    struct staged_file file;
    bool ok = file_stage(&file, &arena, path, bytes, size, error) && file_commit(&file, error);
    file_discard(&file);
    arena_deinit(&arena);
    return ok;
}

bool file_check_writable(const char *path, struct error *error)
{
    struct arena arena = {0};
    struct destination destination = file_destination(&arena, path);
    struct staged_file probe = {0};
    bool ok = !is_folder(path) ||
              FAIL_AT(error, (struct place){.file = path}, "cannot write: %s", strerror(EISDIR));
    if (ok && !destination.is_stream)
        ok = (access(path, W_OK) == 0 || errno == ENOENT || fail_to_write(path, error)) &&
             file_stage(&probe, &arena, path, "", 0, error);
    file_discard(&probe);
    arena_deinit(&arena);
    return ok;
}
