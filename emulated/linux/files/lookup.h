/* Finds files by their paths. Links are followed here, in the guest's tree, and not by the host. */
#pragma once

#include "emulated/linux/files/file_system.h"

enum lookup_flag {
    /** A link at the end is followed too. */
    LOOKUP_FOLLOW = 1,
    /** The last name need not exist. */
    LOOKUP_CREATE = 2,
};

/** Where a path leads. */
struct path_end {
    /** NULL only with LOOKUP_CREATE. */
    struct inode *node;
    /** NULL if the path does not end in a name, as "." and "/" do not. */
    struct inode *folder;
    char name[GUEST_NAME_SIZE];
    bool must_be_folder;
};

/** A relative path begins at `start`. Returns 0 or a failure: what is denied seems absent. */
uint64_t look_up(struct file_system *files, struct inode *start, const char *path, unsigned flags,
                 struct path_end *end);

/** A node for a file that is granted. */
struct inode *inode_of_host_file(struct file_system *files, const struct host_file *file);

/** Adds the entries that a listing shows, in order of name, without "." and "..". */
void folder_list(struct file_system *files, struct inode *folder, folder_entries *entries);

/** Adds to a message the host's files that the guest asked for in vain, if there are any. */
void text_add_denials(struct text *text, const struct file_system *files);
