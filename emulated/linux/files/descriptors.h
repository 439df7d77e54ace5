/* The files that a process has open. */
#pragma once

#include "emulated/linux/files/inode.h"

enum {
    DESCRIPTOR_LIMIT = 1024,
    LAST_WORDS_SIZE = 160,
};

/** What the flags of open() leave in force. */
struct open_flags {
    bool reads;
    bool writes;
    bool appends;
    bool is_nonblocking;
};

/** Duplicates of a descriptor share one. */
struct open_file {
    struct inode *node;
    struct open_flags flags;
    /** Differs between any two of one process. */
    uint64_t serial;
    /** In a folder, an index into `listing`. */
    uint64_t position;
    folder_entries listing;
    unsigned references;
};

struct descriptor {
    /** NULL if it is free. */
    struct open_file *file;
    bool closes_on_exec;
};

struct descriptors {
    struct inode_store *store;
    const struct launch *launch;
    VECTOR(struct descriptor) slots;
    uint64_t open_count;
    uint64_t random_state;
    /** Of standard output and standard error together. */
    uint64_t output_size;
    const struct inode *standard_error;
    /** The first line that it wrote to standard error, in which a loader says what it lacks. */
    char first_words[LAST_WORDS_SIZE + 1];
    bool has_first_line;
    /** The end of what it wrote to standard error, to explain an abort. */
    char last_words[LAST_WORDS_SIZE + 1];
};

/** Opens the standard streams. `input` is a file, or NULL for an empty pipe. */
void descriptors_init(struct descriptors *descriptors, struct inode_store *store,
                      const struct launch *launch, struct inode *input);
void descriptors_deinit(struct descriptors *descriptors);

/** NULL if it is not open. Like the kernel, these use the low 32 bits of a number. */
struct open_file *descriptor_file(const struct descriptors *descriptors, uint64_t number);

/** Returns the lowest free number, or OPENS_TOO_MANY as a failure. */
uint64_t descriptor_open(struct descriptors *descriptors, struct inode *node,
                         struct open_flags flags, bool closes_on_exec);
/** The same for one more descriptor of an open file, from `lowest` on. */
uint64_t descriptor_duplicate(struct descriptors *descriptors, struct open_file *file,
                              uint32_t lowest, bool closes_on_exec);
/** Returns 0 or a failure. */
uint64_t descriptor_close(struct descriptors *descriptors, uint64_t number);
