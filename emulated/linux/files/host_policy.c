/* Permissions are read from the mode, and not tried: truestack may be running as root. */
#include "emulated/linux/files/host_policy.h"

#include "emulated/image/library_search.h"
#include "support/folder.h"
#include "support/path.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

/**
 * The system's libraries and data. Of /etc there is only what these link to and cannot do without:
 * other links, as to /etc/localtime and /etc/environment, would show the host.
 */
static const char *const system_paths[] = {
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/*-linux-*",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/share",
    "/etc/alternatives",
    "/etc/java",
    "/etc/java-*",
    "/etc/python3*",
    "/etc/ld.so.cache",
    "/etc/ld-musl-*.path",
};

size_t climb_of(const char *path)
{
    size_t count = 0;
    for (; (path = strstr(path, "..")); path += 2)
        count++;
    return count;
}

static bool lists(const host_paths *list, const char *path)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], path) == 0)
            return true;
    return false;
}

const char *host_real_path(struct host_policy *policy, const char *path)
{
    char real[PATH_MAX];
    if (*path != '/')
        path = arena_format(&policy->arena, "%s/%s", policy->folder, path);
    return realpath(path, real) ? arena_string(&policy->arena, real) : NULL;
}

static void add_real_path(struct host_policy *policy, host_paths *list, const char *path)
{
    const char *real = host_real_path(policy, path);
    if (real && !lists(list, real))
        *VECTOR_ADD(list) = real;
}

/** Adds what is at `path` to the list, and opens the way to it as it is written. */
static void add_destination(struct host_policy *policy, host_paths *list, const char *path)
{
    if (!host_real_path(policy, path))
        return;
    add_real_path(policy, list, path);
    add_real_path(policy, &policy->ways, path);
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
        add_real_path(policy, &policy->ways,
                      arena_copy(&policy->arena, path, (size_t)(slash - path)));
}

static struct library_search read_search(struct host_policy *policy, const char *path)
{
    struct file_view view;
    struct error ignored;
    struct library_search search = {.folders = ""};
    if (file_view_open(&view, path, &ignored))
        search = library_search_read(&policy->arena, view);
    file_view_close(view);
    return search;
}

/** Returns how far they climb. */
static size_t add_library_folders(struct host_policy *policy, const char *folders,
                                  const char *origin)
{
    size_t climb = 0;
    char *rest = arena_string(&policy->arena, folders);
    for (const char *folder = NULL; (folder = strsep(&rest, ":"));) {
        const char *tail = without_prefix(without_prefix(folder, "$ORIGIN"), "${ORIGIN}");
        if (*folder)
            add_destination(
                policy, &policy->library_folders,
                arena_format(&policy->arena, "%s%s", tail == folder ? "" : origin, tail));
        climb = climb_of(tail) > climb ? climb_of(tail) : climb;
    }
    return climb;
}

void host_policy_init(struct host_policy *policy, const struct launch *launch)
{
    char real[PATH_MAX];
    policy->folder = arena_string(
        &policy->arena, realpath(launch->folder ? launch->folder : ".", real) ? real : "/");
    for (const char *const *share = launch->shares; share && *share; share++)
        add_destination(policy, &policy->shares, *share);
    if (!launch->program || !realpath(launch->program, real))
        return;
    policy->program = arena_string(&policy->arena, real);
    strrchr(real, '/')[1] = '\0';
    add_destination(policy, &policy->library_folders, real);
    policy->program_climb =
        add_library_folders(policy, read_search(policy, policy->program).folders, real);
}

void host_policy_deinit(struct host_policy *policy)
{
    free((void *)policy->shares.items);
    free((void *)policy->library_folders.items);
    free((void *)policy->ways.items);
    arena_deinit(&policy->arena);
}

static bool is_shared(const struct host_policy *policy, const char *path)
{
    for (size_t i = 0; i < policy->shares.count; i++)
        if (path_within(path, policy->shares.items[i]))
            return true;
    return false;
}

static bool is_on_a_way(const struct host_policy *policy, const char *path)
{
    for (size_t i = 0; i < policy->ways.count; i++)
        if (path_within(policy->ways.items[i], path))
            return true;
    return false;
}

static enum grant system_grant(const char *path)
{
    enum grant grant = GRANT_NONE;
    for (size_t i = 0; i < COUNT_OF(system_paths); i++) {
        if (fnmatch(system_paths[i], path, FNM_PATHNAME) == 0)
            return GRANT_PUBLIC;
        if (path_within(system_paths[i], path))
            grant = GRANT_BY_NAME;
    }
    return grant;
}

/** A library that is granted brings its own search path. */
static bool admit_library(struct host_policy *policy, const char *folder, const char *path)
{
    if (!lists(&policy->library_folders, folder))
        return false;
    struct library_search search = read_search(policy, path);
    if (search.is_library)
        add_library_folders(policy, search.folders, folder);
    return search.is_library;
}

/** These show the host's kernel and processes, wherever they are mounted. */
static bool is_of_the_kernel(const char *path)
{
    struct statfs system;
    return statfs(path, &system) != 0 || system.f_type == PROC_SUPER_MAGIC ||
           system.f_type == SYSFS_MAGIC;
}

/** Fails for a device, a FIFO or a socket. It grants nothing. */
static bool describe(struct host_file *file, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 ||
        !(S_ISLNK(status.st_mode) ||
          ((S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) && !is_of_the_kernel(path))))
        return false;
    mode_t needed = S_ISDIR(status.st_mode) ? S_IROTH | S_IXOTH : S_IROTH;
    *file = (struct host_file){.path = path,
                               .is_public = (status.st_mode & needed) == needed,
                               .mode = status.st_mode,
                               .device = status.st_dev,
                               .inode = status.st_ino,
                               .size = (uint64_t)status.st_size,
                               .modified = status.st_mtime};
    return true;
}

struct host_file host_file_at(struct host_policy *policy, const char *path)
{
    struct host_file file = {0};
    if (!path || !describe(&file, path))
        return file;
    file.path = arena_string(&policy->arena, path);
    file.grant = is_shared(policy, path) ? GRANT_SHARED : GRANT_BY_NAME;
    file.is_public = false;
    return file;
}

/** A link that the guest may not see stands for its target, if the user's choices lead there. */
static struct host_file follow_hidden_link(struct host_policy *policy, const char *folder,
                                           const char *path)
{
    char real[PATH_MAX];
    bool is_granted = realpath(path, real) &&
                      (is_shared(policy, real) || (is_on_a_way(policy, real) && is_folder(real)) ||
                       admit_library(policy, folder, real));
    return host_file_at(policy, is_granted ? real : NULL);
}

static enum grant grant_of(struct host_policy *policy, const struct host_file *folder,
                           const struct host_file *file)
{
    if (is_shared(policy, file->path))
        return GRANT_SHARED;
    if (file->is_public && folder->grant == GRANT_PUBLIC)
        return GRANT_PUBLIC;
    enum grant grant = file->is_public && policy->program ? system_grant(file->path) : GRANT_NONE;
    if (grant == GRANT_PUBLIC)
        return grant;
    if (S_ISDIR(file->mode))
        return is_on_a_way(policy, file->path) ? GRANT_BY_NAME : grant;
    return S_ISREG(file->mode) && ((policy->program && strcmp(file->path, policy->program) == 0) ||
                                   admit_library(policy, folder->path, file->path))
               ? GRANT_BY_NAME
               : GRANT_NONE;
}

struct host_file host_child(struct host_policy *policy, const struct host_file *folder,
                            const char *name)
{
    char path[PATH_MAX];
    struct host_file file;
    if (snprintf(path, sizeof path, "%s/%s", folder->path[1] ? folder->path : "", name) >=
            PATH_MAX ||
        !describe(&file, path))
        return (struct host_file){0};
    file.is_public &= folder->is_public;
    file.grant = grant_of(policy, folder, &file);
    if (file.grant == GRANT_NONE && S_ISLNK(file.mode))
        return follow_hidden_link(policy, folder->path, path);
    file.path = file.grant == GRANT_NONE ? NULL : arena_string(&policy->arena, path);
    return file;
}

int host_file_open(const struct host_file *file)
{
    if (!file->path || !S_ISREG(file->mode))
        return -1;
    struct stat status;
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    if (descriptor >= 0 &&
        (fstat(descriptor, &status) != 0 || status.st_dev != file->device ||
         status.st_ino != file->inode || (uint64_t)status.st_size < file->size)) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}
