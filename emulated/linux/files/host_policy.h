/* Which of the host's files the guest may read. Nothing else decides that. */
#pragma once

#include "emulated/linux/launch.h"
#include "support/alloc.h"
#include "support/arena.h"

#include <sys/stat.h>

enum grant {
    GRANT_NONE,
    /** It can be reached by its name, but is in no listing: a library, or a folder on the way. */
    GRANT_BY_NAME,
    /** And so is whatever in it everyone may read. */
    GRANT_PUBLIC,
    /** And so is everything in it. */
    GRANT_SHARED,
};

/** A regular file, a folder or a link. */
struct host_file {
    /** Absolute, with no link on the way. NULL for none. */
    const char *path;
    enum grant grant;
    /** Everyone may read it, and all the folders on the way to it. */
    bool is_public;
    mode_t mode;
    dev_t device;
    ino_t inode;
    uint64_t size;
    time_t modified;
};

typedef VECTOR(const char *) host_paths;

/** Its paths have no links in them. */
struct host_policy {
    struct arena arena;
    /** That of the launch, which the working folder stands for. */
    const char *folder;
    /** NULL if the launch has none. */
    const char *program;
    /** How far the program's search path climbs above its folder. */
    size_t program_climb;
    host_paths shares;
    /** Of what is in these, shared objects may be read. */
    host_paths library_folders;
    /** The folders among these, and those above them, lead to what is granted. */
    host_paths ways;
};

/** It must be zero before, and then host_file_at() can already be used. */
void host_policy_init(struct host_policy *policy, const struct launch *launch);
void host_policy_deinit(struct host_policy *policy);

/** Follows every link. A relative path starts in the policy's folder. NULL if nothing is there. */
const char *host_real_path(struct host_policy *policy, const char *path);

/** How many times ".." is in the path. */
size_t climb_of(const char *path);

/** What is at a path with no links in it. Being there grants it at least by name. */
struct host_file host_file_at(struct host_policy *policy, const char *path);

/** Its grant is GRANT_NONE if it is absent or denied. A link is followed unless it is granted. */
struct host_file host_child(struct host_policy *policy, const struct host_file *folder,
                            const char *name);

/** Opens a regular file for reading, if it is still the one that was granted. Else returns -1. */
int host_file_open(const struct host_file *file);
