#include "emulated/linux/files/lookup.h"

#include "support/path.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    /** Linux's MAXSYMLINKS. */
    LINK_LIMIT = 40
};

struct inode *inode_of_host_file(struct file_system *files, const struct host_file *file)
{
    struct inode *node = inode_create(&files->store, S_ISDIR(file->mode)   ? INODE_FOLDER
                                                     : S_ISLNK(file->mode) ? INODE_LINK
                                                                           : INODE_FILE);
    if (node->kind == INODE_FOLDER) {
        node->sources[0] = *file;
    } else if (node->kind == INODE_LINK) {
        char target[PATH_MAX];
        ssize_t length = readlink(file->path, target, sizeof target);
        link_set_target(node,
                        arena_copy(&files->store.arena, target, length > 0 ? (size_t)length : 0));
    } else {
        node->host = *file;
        node->size = file->size;
        node->permissions |= file->mode & S_IXUSR ? 0111 : 0;
    }
    return node;
}

/** The first source that has the name wins, but folders of one name are merged. */
static struct inode *child_from_sources(struct file_system *files, struct inode *folder,
                                        const char *name)
{
    struct inode *node = NULL;
    bool is_listed = false;
    for (size_t i = 0; i < SOURCE_LIMIT && folder->sources[i].path; i++) {
        struct host_file file = host_child(&files->policy, &folder->sources[i], name);
        if (file.grant == GRANT_NONE)
            continue;
        if (!node)
            node = inode_of_host_file(files, &file);
        else if (node->kind == INODE_FOLDER && S_ISDIR(file.mode))
            node->sources[1] = file;
        is_listed |= file.grant >= GRANT_PUBLIC && folder->sources[i].grant >= GRANT_PUBLIC;
    }
    if (node)
        folder_put(&files->store, folder, name, node, is_listed);
    return node;
}

static struct inode *child_of(struct file_system *files, struct inode *folder, const char *name)
{
    if (folder->hooks.refresh)
        folder->hooks.refresh(files->kernel_context, folder);
    const struct folder_entry *entry = folder_entry(folder, name);
    return entry ? entry->node : child_from_sources(files, folder, name);
}

/** Remembers `path` if the host has what the guest did not find: `rest`, from `folder` on. */
static void note_denial(struct file_system *files, const struct inode *folder, const char *rest,
                        const char *path)
{
    struct text host_path = {0};
    bool is_denied = false;
    for (size_t i = 0; !is_denied && i < SOURCE_LIMIT && folder->sources[i].path; i++) {
        text_deinit(&host_path);
        text_add(&host_path, "%s/%s", folder->sources[i].path, rest);
        is_denied = access(text_string(&host_path), F_OK) == 0;
    }
    // The user knows nothing of the folders that stand for the host's.
    if (path_within(path, STAND_IN_FOLDER))
        path = text_string(&host_path);
    for (size_t i = 0; is_denied && i < files->denial_count && i < DENIAL_LIMIT; i++)
        is_denied = strcmp(files->denials[i], path) != 0;
    if (is_denied) {
        char **slot = &files->denials[files->denial_count++ % DENIAL_LIMIT];
        free(*slot);
        *slot = memcpy(allocate(strlen(path) + 1, 1), path, strlen(path));
    }
    text_deinit(&host_path);
}

void text_add_denials(struct text *text, const struct file_system *files)
{
    size_t count = files->denial_count < DENIAL_LIMIT ? files->denial_count : DENIAL_LIMIT;
    for (size_t i = 1; i <= count; i++)
        text_add(text, "%s'%.120s'", i == 1 ? "; it was denied " : ", ",
                 files->denials[(files->denial_count - i) % DENIAL_LIMIT]);
    if (count)
        text_add(text, "%s (see --share)", count < files->denial_count ? " and more" : "");
}

/** A path as it is being followed. */
struct path_walk {
    struct file_system *files;
    const char *path;
    unsigned flags;
    unsigned link_count;
    /** What is left of the path. It ends at the end of `buffer`, so that links can go before it. */
    char *rest;
    char buffer[2 * GUEST_PATH_SIZE];
};

static uint64_t prepend(struct path_walk *walk, const char *path, struct path_end *end)
{
    size_t length = strlen(path);
    if (length == 0)
        return failure(GUEST_ENOENT);
    if (length > (size_t)(walk->rest - walk->buffer))
        return failure(GUEST_ENAMETOOLONG);
    walk->rest -= length;
    memcpy(walk->rest, path, length); // NOLINT(bugprone-not-null-terminated-result)
    if (*path == '/')
        end->node = walk->files->root;
    end->folder = NULL;
    return 0;
}

static uint64_t follow_link(struct path_walk *walk, struct path_end *end)
{
    const struct inode *link = end->node;
    if (++walk->link_count > LINK_LIMIT)
        return failure(GUEST_ELOOP);
    end->node = link->peer ? link->peer : end->folder;
    end->folder = NULL;
    return link->peer ? 0 : prepend(walk, link->target, end);
}

/** Takes the next name from the path. */
static uint64_t step(struct path_walk *walk, struct path_end *end)
{
    struct inode *folder = end->node;
    const char *rest = walk->rest;
    size_t length = strcspn(rest, "/");
    if (folder->kind != INODE_FOLDER)
        return failure(GUEST_ENOTDIR);
    if (length >= GUEST_NAME_SIZE)
        return failure(GUEST_ENAMETOOLONG);
    snprintf(end->name, sizeof end->name, "%.*s", (int)length, rest);
    walk->rest += length;
    end->must_be_folder = *walk->rest == '/';
    if (length <= 2 && strspn(end->name, ".") == length) {
        end->node = length == 2 && folder->parent ? folder->parent : folder;
        end->folder = NULL;
        return 0;
    }
    end->folder = folder;
    end->node = child_of(walk->files, folder, end->name);
    bool is_last = !walk->rest[strspn(walk->rest, "/")];
    if (!end->node && is_last && (walk->flags & LOOKUP_CREATE) && folder->link_count)
        return 0;
    if (!end->node) {
        if (!folder_entry(folder, end->name))
            note_denial(walk->files, folder, rest, walk->path);
        return failure(GUEST_ENOENT);
    }
    return end->node->kind == INODE_LINK && (*walk->rest || (walk->flags & LOOKUP_FOLLOW))
               ? follow_link(walk, end)
               : 0;
}

uint64_t look_up(struct file_system *files, struct inode *start, const char *path, unsigned flags,
                 struct path_end *end)
{
    struct path_walk walk = {.files = files, .path = path, .flags = flags};
    walk.rest = walk.buffer + sizeof walk.buffer - 1;
    *end = (struct path_end){.node = start};
    uint64_t result = prepend(&walk, path, end);
    while (!result && *(walk.rest += strspn(walk.rest, "/")))
        result = step(&walk, end);
    if (!result && end->must_be_folder && end->node && end->node->kind != INODE_FOLDER)
        return failure(GUEST_ENOTDIR);
    return result;
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/** In order of name, which is the quickest in which to add them. */
static void read_source(struct file_system *files, struct inode *folder, const char *path)
{
    struct dirent **names = NULL;
    int count = scandir(path, &names, NULL, compare_names);
    for (int i = 0; i < count; i++) {
        if (strcmp(names[i]->d_name, ".") != 0 && strcmp(names[i]->d_name, "..") != 0)
            child_of(files, folder, names[i]->d_name);
        free(names[i]);
    }
    free((void *)names);
}

void folder_list(struct file_system *files, struct inode *folder, folder_entries *entries)
{
    if (folder->hooks.refresh)
        folder->hooks.refresh(files->kernel_context, folder);
    for (size_t i = 0; i < SOURCE_LIMIT && !folder->has_read_sources; i++)
        if (folder->sources[i].grant >= GRANT_PUBLIC)
            read_source(files, folder, folder->sources[i].path);
    folder->has_read_sources = true;
    for (size_t i = 0; i < folder->entries.count; i++)
        if (folder->entries.items[i].node && folder->entries.items[i].is_listed)
            *VECTOR_ADD(entries) = folder->entries.items[i];
}
