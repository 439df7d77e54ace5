/* The guest's tree of files: what it has written, over what it may read of the host's. */
#pragma once

#include "emulated/linux/files/inode.h"

enum {
    GUEST_PATH_SIZE = 4096,
    GUEST_NAME_SIZE = 256,
    /** How many denied paths an error names. */
    DENIAL_LIMIT = 4,
};

/** Holds the folders that stand for the working folder and for the program's. */
#define STAND_IN_FOLDER "/guest"

/** A file or folder in /proc or /sys. It has `text`, or `hooks`. */
struct kernel_file {
    const char *path;
    const char *text;
    struct kernel_hooks hooks;
};

struct file_system {
    const struct launch *launch;
    struct inode_store store;
    /** Ends in one with no path. May be NULL. */
    const struct kernel_file *kernel_files;
    void *kernel_context;
    uint32_t umask;

    /* The rest is set up when the first path is used. */
    struct host_policy policy;
    struct inode *root;
    struct inode *working_folder;
    const char *program_name;
    /** NULL if the launch has none. */
    struct inode *program;
    /** A ring of the latest. */
    char *denials[DENIAL_LIMIT];
    size_t denial_count;
};

/** `launch` must outlive it. */
void file_system_init(struct file_system *files, const struct launch *launch);
void file_system_deinit(struct file_system *files);

struct inode *file_system_working_folder(struct file_system *files);

/** For argv[0]: its path if the guest can see it there, as a system's program, or else "guest". */
const char *file_system_program_name(struct file_system *files);

/** Follows links. NULL if the file is absent or denied. */
struct inode *file_system_find(struct file_system *files, const char *path);

/** Makes the file at an absolute path show these bytes, which the caller keeps. */
struct inode *file_system_lend(struct file_system *files, const char *path, const uint8_t *bytes,
                               size_t size);

/** Makes /proc/self/exe lead to it. */
void file_system_set_program(struct file_system *files, struct inode *program);

/** The guest's path to it, which lives as long as the file system. */
const char *inode_path(struct file_system *files, const struct inode *node);
void text_add_inode_path(struct text *text, const struct inode *node);
