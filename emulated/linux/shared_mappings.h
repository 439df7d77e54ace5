/*
 * MAP_SHARED mappings of files. Each has its own pages, like any other, and is brought into step
 * with its file whenever a system call could show a difference. So bytes that the guest may write
 * through one mapping can be in no other.
 */
#pragma once

#include "emulated/linux/files/inode.h"

struct process;

struct shared_mapping {
    uint64_t start;
    uint64_t end;
    struct inode *node;
    /** In the file, of `start`. */
    uint64_t offset;
    /** The file was open for writing. */
    bool may_write;
    /** It has been writable at some time. */
    bool is_written;
};

/** Returns 0 if it can be made, in place of what is at its addresses, or else a failure. */
uint64_t shared_mapping_prepare(struct process *process, const struct shared_mapping *wanted);

/** Call it before those in the range become writable. Returns 0 or a failure. */
uint64_t shared_mappings_allow_writes(struct process *process, uint64_t start, uint64_t end);

/** Call it before the range is unmapped. */
void shared_mappings_remove(struct process *process, uint64_t start, uint64_t end);

bool shared_mappings_cover_any(const struct process *process, uint64_t start, uint64_t end);

/** Before that part of a file is read, gives it what has been written to its mappings. */
void shared_mappings_flush(struct process *process, struct inode *node, uint64_t offset,
                           uint64_t size);

/** After that part of a file has been written or cut off, shows that in its mappings. */
void shared_mappings_refresh(struct process *process, struct inode *node, uint64_t offset,
                             uint64_t size);
